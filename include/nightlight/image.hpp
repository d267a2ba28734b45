#pragma once

#include <filesystem>

namespace nightlight {

struct Resolution {
    int width = 0, height = 0;

    friend bool operator==(Resolution, Resolution) = default;
};

/// The pixels with x0 <= x < x1 and y0 <= y < y1. The origin is the picture's top left corner.
struct Window {
    int x0 = 0, y0 = 0, x1 = 0, y1 = 0;

    int width() const { return x1 - x0; }
    int height() const { return y1 - y0; }
    size_t area() const { return static_cast<size_t>(width()) * static_cast<size_t>(height()); }
    friend bool operator==(Window, Window) = default;
};

struct Comparison {
    /// The mean of (value - true)^2 / (true^2 + 0.01 m^2), where m is the median of the lit pixels.
    double error = 0;
    /// The image's mean over the reference's.
    double brightness = 0;
};

/// Compares two EXR files of one size.
Comparison compare(const std::filesystem::path& image, const std::filesystem::path& reference);

}  // namespace nightlight
