#pragma once

#include <cstdint>
#include <optional>

namespace nightlight {

/// Counts of work done.
struct Counters {
    uint64_t camera_paths = 0;
    uint64_t light_paths = 0;
    uint64_t rays = 0;
    uint64_t hits = 0;
    /// Paths whose value was not a finite number.
    uint64_t discarded_samples = 0;

    Counters& operator+=(const Counters& other) {
        camera_paths += other.camera_paths;
        light_paths += other.light_paths;
        rays += other.rays;
        hits += other.hits;
        discarded_samples += other.discarded_samples;
        return *this;
    }
    friend bool operator==(const Counters&, const Counters&) = default;
};

/// Totals over all runs of a render.
struct Statistics {
    uint64_t passes = 0;
    /// Spent on passes; loading and saving are left out.
    double seconds = 0;
    Counters counters;
    /// The root of the estimated relative variance, as a fraction. Empty before the second pass.
    std::optional<double> noise;
};

}  // namespace nightlight
