#pragma once

#include "transport/hitbuffer.hpp"
#include "transport/pass.hpp"

namespace nightlight {

/// No path is longer, since a hit must hold its depth.
inline constexpr int longest_path = HitTag::depth_mask;

/// What light paths and camera paths have in common: a ray, and what it carries from vertex to vertex.
class Walk {
public:
    /// Roulette begins once the throughput has fallen to `roulette_level` of its first value.
    Walk(const Ray& first_ray, const Spectrum& first_throughput, int lane, Transport transport, float roulette_level)
        : throughput(first_throughput),
          ray(first_ray),
          survival_scale_(1 / (largest(first_throughput) * roulette_level)),
          lane_(lane),
          transport_(transport) {}

    Surface surface_at(const Pass& pass, const SurfacePoint& point) const {
        return pass.scene.surface_at(point, -ray.direction, pass.conditions.palette, lane_, transport_);
    }

    /// Which lanes are left, as the flags of a hit's tag.
    int32_t lanes(const Pass& pass) const {
        if (!has_one_lane_) return 0;
        return lane_ == pass.conditions.lane ? HitTag::only_pass_lane : HitTag::only_other_lane;
    }

    /// From a dispersive surface on, one lane stands for all.
    void disperse_at(const Surface& surface) {
        if (!surface.is_dispersive() || has_one_lane_) return;
        has_one_lane_ = true;
        throughput = throughput.only(lane_) * lane_count;
        survival_scale_ /= lane_count;
    }

    /// Makes up for going on with only this chance, without sparing the path from roulette.
    void compensate(float chance) {
        throughput *= 1 / chance;
        survival_scale_ *= chance;
    }

    /// Moves on along a sampled direction. False if roulette ends the path.
    bool follow(const SurfacePoint& point, const Scatter& scatter, float random) {
        throughput *= scatter.value;
        // Radiance that refraction thins out comes back when the path leaves the glass.
        if (transport_ == Transport::from_camera) survival_scale_ *= square(scatter.eta);
        // Paths that lose nothing, as in total internal reflection, must end too.
        constexpr int long_path = 64;
        const float survival = std::min(largest(throughput) * survival_scale_, ++depth < long_path ? 1.0F : 0.98F);
        if (!(random < survival)) return false;
        throughput *= 1 / survival;
        ray = point.ray_along(scatter.onward);
        return true;
    }

    Spectrum throughput;
    Ray ray;
    /// Bounces so far.
    int depth = 0;

private:
    float survival_scale_;
    int lane_;
    Transport transport_;
    bool has_one_lane_ = false;
};

}  // namespace nightlight
