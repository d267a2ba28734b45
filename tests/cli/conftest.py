"""Runs the built program as a user would, in a folder of its own."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "nightlight"


def wait_for(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class User:
    """Has the project's scenes, and renders them small."""

    RENDER = ("render", "scenes/gems.pbrt", "--resolution", "32x32", "--seed", "5", "--hitbuffer", "16M")

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.started: list[subprocess.Popen[str]] = []
        shutil.copytree(ROOT / "scenes", folder / "scenes")

    def run(self, *words: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        options.setdefault("cwd", self.folder)
        command = [PROGRAM, *map(str, words)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)
        assert result.returncode == status, result.stderr
        return result

    def start(self, *words: object, **options: Any) -> subprocess.Popen[str]:
        """Its messages go to `log()`."""
        with (self.folder / "log").open("w") as log:
            options.setdefault("stderr", log)
            self.started.append(subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.folder, text=True, **options))
        return self.started[-1]

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def info(self, name: str | os.PathLike[str] = "gems.acc") -> dict[str, Any]:
        return json.loads(self.run("info", name, "--json").stdout)

    def wait_for_a_save(self) -> None:
        wait_for((self.folder / "gems.png").exists)


@pytest.fixture
def user(tmp_path: Path) -> Iterator[User]:
    someone = User(tmp_path)
    yield someone
    for process in someone.started:
        process.kill()
        process.wait()
