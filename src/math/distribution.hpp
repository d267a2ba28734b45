#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.hpp"

namespace nightlight {

/// Picks an index in proportion to weights, and keeps the stratification of its random numbers.
class Distribution {
public:
    struct Pick {
        uint32_t index;
        float probability;
        /// Where in the index's interval the random number fell: a fresh one in [0, 1).
        float rest;
    };

    /// Weights that are all zero count as equal.
    explicit Distribution(std::span<const float> weights);

    uint32_t size() const { return static_cast<uint32_t>(steps_.size() - 1); }
    float probability(uint32_t index) const { return steps_[index + 1] - steps_[index]; }

    Pick pick(float random) const {
        uint32_t index = 0;
        for (uint32_t left = size(); left > 1;) {
            const uint32_t half = left / 2;
            index += steps_[index + half] <= random ? half : 0;
            left -= half;
        }
        const float chance = probability(index);
        return {index, chance, std::min((random - steps_[index]) / chance, almost_one)};
    }

private:
    std::vector<float> steps_;
};

/// A density on the unit square that is constant in each cell of a square grid.
class GridDistribution {
public:
    struct Pick {
        Vec2 point;
        uint32_t cell;
    };

    /// `weights` holds `side` rows of `side` cells.
    GridDistribution(std::span<const float> weights, uint32_t side);

    uint32_t cell_of(Vec2 point) const {
        const auto step = [&](float t) {
            return static_cast<uint32_t>(std::min(std::max(0.0F, t), almost_one) * static_cast<float>(side_));
        };
        return step(point.y) * side_ + step(point.x);
    }
    float density(uint32_t cell) const { return densities_[cell]; }

    Pick pick(Vec2 random) const {
        const auto row = rows_.pick(random.y);
        const auto column = columns_[row.index].pick(random.x);
        const Vec2 point{static_cast<float>(column.index) + column.rest, static_cast<float>(row.index) + row.rest};
        return {point * (almost_one / static_cast<float>(side_)), row.index * side_ + column.index};
    }

private:
    uint32_t side_;
    Distribution rows_;
    std::vector<Distribution> columns_;
    std::vector<float> densities_;
};

}  // namespace nightlight
