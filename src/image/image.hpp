#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "nightlight/image.hpp"
#include "spectrum/colour.hpp"

namespace nightlight {

/// The largest width or height of a picture or an image file.
inline constexpr int largest_side = 1 << 16;

/// A window of a picture, row by row from the top.
struct Image {
    Resolution resolution;
    Window window;
    std::vector<Rgb> pixels;
};

/// Text that an image file carries, by name.
using Notes = std::map<std::string, std::string>;

/// The median grey value of the lit pixels, or 0. It looks at an even spread of about `looks` pixels.
template <class PixelAt>
float typical_value(size_t pixel_count, PixelAt pixel_at, size_t looks = 1 << 14) {
    std::vector<float> lit;
    for (size_t i = 0; i < pixel_count; i += (pixel_count / looks) | 1) {
        if (const float grey = sum(pixel_at(i)) / 3; grey > 0) lit.push_back(grey);
    }
    if (lit.empty()) return 0;
    const auto middle = lit.begin() + std::ssize(lit) / 2;
    std::ranges::nth_element(lit, middle);
    return *middle;
}

/// Multiplies a difference from `truth` to make it relative: the error measure is the mean square of
/// the product. Dark channels are judged against a tenth of the `typical` value.
inline Rgb relative_scale(Rgb truth, float typical) {
    // In units of the floor, so that the squares stay within the range of floats.
    const float per_floor = 1 / std::max(0.1F * typical + 1e-9F * sum(absolute(truth)), 1e-35F);
    const auto scale = [&](float part) { return per_floor / std::sqrt(square(part * per_floor) + 1); };
    return {scale(truth.x), scale(truth.y), scale(truth.z)};
}

}  // namespace nightlight
