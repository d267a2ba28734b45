#include "render/stop_rules.hpp"

#include <algorithm>
#include <cmath>

namespace nightlight {
namespace {

/// Before this, a picture may seem quiet only because no path has found its light yet.
constexpr uint64_t passes_to_trust_noise = 16;

double seconds_until(std::chrono::system_clock::time_point moment) {
    return std::chrono::duration<double>(moment - std::chrono::system_clock::now()).count();
}

}  // namespace

bool is_met(const StopRules& rules, const Statistics& render, const RunTotals& run) {
    return (rules.seconds && run.seconds >= *rules.seconds) || (rules.until && seconds_until(*rules.until) <= 0) ||
           (rules.passes && render.passes >= *rules.passes) ||
           (rules.noise && render.noise && render.passes >= passes_to_trust_noise && *render.noise <= *rules.noise);
}

std::optional<double> seconds_left(const StopRules& rules, const Statistics& render, const RunTotals& run) {
    std::vector<double> estimates;
    if (rules.seconds) estimates.push_back(*rules.seconds - run.seconds);
    if (rules.until) estimates.push_back(seconds_until(*rules.until));
    if (run.passes > 0) {
        const double per_pass = run.seconds / static_cast<double>(run.passes),
                     done = static_cast<double>(render.passes);
        if (rules.passes) estimates.push_back((static_cast<double>(*rules.passes) - done) * per_pass);
        // Variance falls a little more slowly than 1 / passes, since the gather radius shrinks.
        if (rules.noise && render.noise) {
            estimates.push_back((std::pow(*render.noise / *rules.noise, 2.2) - 1) * done * per_pass);
        }
    }
    if (estimates.empty()) return std::nullopt;
    return std::max(std::ranges::min(estimates), 0.0);
}

}  // namespace nightlight
