#pragma once

#include "math/distribution.hpp"
#include "scene/description.hpp"

namespace nightlight {

/// A pixel filter as a density. Camera paths sample it and splats evaluate it, from one table, so the
/// two always agree.
class Filter {
public:
    explicit Filter(const FilterDescription& description)
        : x_(description, description.radius.x), y_(description, description.radius.y) {}

    Vec2 radius() const { return {x_.radius, y_.radius}; }
    /// An offset from the pixel's centre.
    Vec2 sample(Vec2 random) const { return {x_.sample(random.x), y_.sample(random.y)}; }
    float density(Vec2 offset) const { return x_.density(offset.x) * y_.density(offset.y); }

private:
    struct Profile {
        Profile(const FilterDescription& description, float half_width);

        float sample(float random) const {
            const auto pick = steps.pick(random);
            return (static_cast<float>(pick.index) + pick.rest) * step_width - radius;
        }
        float density(float offset) const {
            const float step = (offset + radius) / step_width;
            return step >= 0 && step < static_cast<float>(steps.size())
                       ? steps.probability(static_cast<uint32_t>(step)) / step_width
                       : 0;
        }

        Distribution steps;
        float radius, step_width;
    };

    Profile x_, y_;
};

}  // namespace nightlight
