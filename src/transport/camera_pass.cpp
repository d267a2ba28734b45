#include "transport/camera_pass.hpp"

#include "transport/camera_path.hpp"

namespace nightlight {
namespace {

/// Sums over the camera paths of one pixel. All but the first two are relative.
struct PixelSums {
    Rgb colour;
    Vec3d colour_squared;
    float continued_squared = 0, gather_variance = 0, blur = 0;
};

struct Tallies {
    Tally::Local emission, shadow;
};

void render_pixel(const Pass& pass, const HitBuffer& hits, int x, int y, size_t tile, PassResult& result,
                  Tallies tallies, Work& work) {
    const size_t pixel = pass.plan.tiling.pixel_index(x, y);
    const uint32_t samples = pass.plan.tiles[tile].samples;
    const float share = 1 / static_cast<float>(samples);
    const Conditions& conditions = pass.conditions;
    const uint64_t key =
        derive_key(conditions.key, KeyUse::camera_paths, (int64_t{y} * largest_side + x) * 1024 + samples);
    RandomStream choices(derive_key(key, KeyUse::camera_choices, conditions.sample_index));
    const Vec2 centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
    const Rgb mean_so_far = pass.film.mean(pixel);

    PixelSums sums;
    Rgb scale;
    for (uint32_t i = 0; i < samples; ++i) {
        SobolSampler sampler(key, conditions.sample_index * samples + i);
        const CameraSample sample = trace_camera_path(pass, hits, centre, sampler, choices, work);
        if (!is_finite(sample.colour)) {
            ++work.counters.discarded_samples;
            continue;
        }
        sums.colour += sample.colour * share;
        sums.colour_squared += square(Vec3d(sample.colour)) * share;
        scale = relative_scale_with(pass, mean_so_far, sample.colour * share);
        const float gather_variance = length_squared(sample.gather_deviation * scale) * share;
        sums.continued_squared += length_squared(sample.continued * scale) * share;
        sums.gather_variance += gather_variance;
        sums.blur += sum(sample.gather_blur * scale) * share;
        tallies.emission.add(sample.emission_cell, gather_variance);
        tallies.shadow.add(sample.shadow_light, length_squared(sample.first_shadow_ray * scale * share));
    }
    work.counters.camera_paths += samples;

    const Rgb value = result.image[pixel] += sums.colour;
    if (samples > 1) scale = relative_scale_with(pass, mean_so_far, value);
    // A lone path shows its variance only against earlier passes.
    const Vec3d variance = samples > 1 ? (sums.colour_squared - square(Vec3d(sums.colour))) / (1.0 - share)
                                       : square(Vec3d(value - mean_so_far));
    result.tiles[tile] +=
        {static_cast<float>(dot(variance, square(Vec3d(scale)))), sums.continued_squared, sums.gather_variance};
    result.blur[pixel] = sums.blur * std::numbers::inv_sqrt3_v<float>;
}

}  // namespace

void trace_camera_paths(const Pass& pass, const HitBuffer& hits, PassResult& result) {
    result.work += sum_work(pass.plan.tiles.size(), pass.cancelled, [&](size_t tile, Work& work) {
        const Tallies tallies{result.emission_variance.local(), result.shadow_variance.local()};
        const Window pixels = pass.plan.tiling.pixels_of(tile);
        for (int y = pixels.y0; y < pixels.y1; ++y) {
            for (int x = pixels.x0; x < pixels.x1; ++x) render_pixel(pass, hits, x, y, tile, result, tallies, work);
        }
    });
}

}  // namespace nightlight
