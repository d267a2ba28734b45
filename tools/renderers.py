"""Runs Nightlight and pbrt-v4 for the benchmarks."""

import json
import math
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import OpenImageIO
from measures import Picture, load

ROOT = Path(__file__).resolve().parent.parent
NIGHTLIGHT = ROOT / "build" / "nightlight"


def scene_file(name: str) -> Path:
    return ROOT / "scenes" / f"{name}.pbrt"


@dataclass
class Render:
    picture: Picture
    seconds: float
    """Of rendering; loading and saving are left out."""
    samples: float
    """Camera paths."""
    passes: int
    noise: float | None = None
    peak_bytes: int = 0
    wall_seconds: float = 0


def nightlight(scene: str, *options: object, keep: Path | None = None) -> Render:
    """Renders from scratch. The checkpoint is moved to `keep`, if that is given."""
    with tempfile.TemporaryDirectory() as folder:
        image, stats = Path(folder) / "out.exr", Path(folder) / "out.json"
        command = [NIGHTLIGHT, "render", scene_file(scene), "-o", image, "--stats", stats, "-q", *options]
        start = time.perf_counter()
        # A child of this script would start from the script's own peak memory.
        measured = ["/usr/bin/time", "--format=%M", *command]
        result = subprocess.run([str(word) for word in measured], stderr=subprocess.PIPE, text=True, check=False)
        wall_seconds = time.perf_counter() - start
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        if keep:
            shutil.move(image.with_suffix(".acc"), keep)
        totals = json.loads(stats.read_text())
        return Render(
            load(image),
            totals["seconds"],
            totals["camera_paths"],
            totals["passes"],
            totals["noise"],
            int(result.stderr.split()[-1]) * 1024,
            wall_seconds,
        )


@dataclass
class Pbrt:
    """One of pbrt-v4's integrators on one scene."""

    binary: str
    scene: str
    integrator: str
    radius: float

    def render(self, samples_per_pixel: int, seed: int) -> Render:
        own = {
            "sppm": f' "float radius" {self.radius} "integer seed" {seed}',
            "mlt": f' "integer mutationsperpixel" {samples_per_pixel}',
        }.get(self.integrator, "")
        source = scene_file(self.scene)
        text = re.sub(r'Integrator "\w+"', f'Integrator "{self.integrator}"{own}', source.read_text())
        text = re.sub(r'"((?:maps|meshes)/)', lambda found: f'"{source.parent}/{found[1]}', text)
        with tempfile.TemporaryDirectory() as folder:
            edited, image = Path(folder) / "scene.pbrt", Path(folder) / "out.exr"
            edited.write_text(text)
            options = ["--quiet", "--spp", samples_per_pixel, "--seed", seed, "--outfile", image]
            subprocess.run([str(word) for word in (self.binary, *options, edited)], check=True)
            picture = load(image)
            return Render(picture, render_seconds(image), samples_per_pixel * picture[..., 0].size, samples_per_pixel)

    def samples_for(self, seconds: float) -> int:
        """The power of two, which its sampler likes best, that takes nearest to this long."""
        trial = 4
        wanted = trial * seconds / self.render(trial, 0).seconds
        return int(2 ** max(round(math.log2(wanted)), 0))


def render_seconds(image: Path) -> float:
    """pbrt records its time without loading in the file."""
    return float(OpenImageIO.ImageBuf(str(image)).spec().getattribute("renderTimeSeconds"))
