#pragma once

#include "nightlight/render.hpp"

namespace nightlight {

/// What the present run has done, as opposed to the whole render.
struct RunTotals {
    uint64_t passes = 0, rays = 0;
    double seconds = 0;
};

bool is_met(const StopRules& rules, const Statistics& render, const RunTotals& run);

/// Empty if there is no rule, or nothing to estimate from yet.
std::optional<double> seconds_left(const StopRules& rules, const Statistics& render, const RunTotals& run);

}  // namespace nightlight
