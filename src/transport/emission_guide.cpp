#include "transport/emission_guide.hpp"

#include <numeric>

namespace nightlight {
namespace {

std::vector<float> light_totals(std::span<const float> weights, size_t cells_per_light) {
    std::vector<float> totals;
    for (size_t first = 0; first < weights.size(); first += cells_per_light) {
        const auto own = weights.subspan(first, cells_per_light);
        totals.push_back(static_cast<float>(std::accumulate(own.begin(), own.end(), 0.0)));
    }
    return totals;
}

}  // namespace

uint32_t EmissionGuide::side_for(size_t light_count) {
    constexpr size_t most_cells = 1 << 16;
    uint32_t side = 128;
    while (side > 1 && light_count * side * side > most_cells) side /= 2;
    return side;
}

EmissionGuide::EmissionGuide(std::span<const float> weights, size_t light_count)
    : cells_per_light_(square(side_for(light_count))), lights_(light_totals(weights, cells_per_light_)) {
    for (size_t light = 0; light < light_count; ++light) {
        aims_.emplace_back(weights.subspan(light * cells_per_light_, cells_per_light_), side_for(light_count));
    }
}

}  // namespace nightlight
