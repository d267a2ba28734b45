#pragma once

#include "math/distribution.hpp"

namespace nightlight {

/// Chooses the light of a light path, and its aim on a grid over the unit square. Cells are numbered
/// light by light.
class EmissionGuide {
public:
    struct Choice {
        uint32_t light, cell;
        Vec2 aim;
        /// The light's probability times the aim's density.
        float density;
    };

    /// The side of each light's grid: coarser when there are many lights.
    static uint32_t side_for(size_t light_count);

    /// One positive weight for each cell.
    EmissionGuide(std::span<const float> weights, size_t light_count);

    Choice choose(float light_random, Vec2 aim_random) const {
        const auto light = lights_.pick(light_random);
        const auto aim = aims_[light.index].pick(aim_random);
        return {light.index, light.index * cells_per_light_ + aim.cell, aim.point,
                light.probability * aims_[light.index].density(aim.cell)};
    }
    float density(uint32_t light, Vec2 aim) const {
        return lights_.probability(light) * aims_[light].density(aims_[light].cell_of(aim));
    }

private:
    uint32_t cells_per_light_;
    Distribution lights_;
    std::vector<GridDistribution> aims_;
};

}  // namespace nightlight
