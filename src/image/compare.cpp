#include <fmt/format.h>

#include "image/exr.hpp"
#include "nightlight/error.hpp"

namespace nightlight {

Comparison compare(const Path& image, const Path& reference) {
    const Image ours = decode_exr(read_file(image), image.string());
    const Image truth = decode_exr(read_file(reference), reference.string());
    if (ours.window.width() != truth.window.width() || ours.window.height() != truth.window.height()) {
        throw InputError(fmt::format("'{}' is {}x{}, but '{}' is {}x{}", image.string(), ours.window.width(),
                                     ours.window.height(), reference.string(), truth.window.width(),
                                     truth.window.height()));
    }
    const size_t count = truth.pixels.size();
    const float typical = typical_value(
        count, [&](size_t i) { return truth.pixels[i]; }, count);
    if (typical == 0) {
        throw InputError(fmt::format("'{}' is black, so nothing can be measured against it", reference.string()));
    }
    double error = 0, our_total = 0, true_total = 0;
    for (size_t i = 0; i < count; ++i) {
        error +=
            length_squared(Vec3d(ours.pixels[i] - truth.pixels[i]) * Vec3d(relative_scale(truth.pixels[i], typical)));
        our_total += sum(ours.pixels[i]);
        true_total += sum(truth.pixels[i]);
    }
    return {error / (3 * static_cast<double>(count)), our_total / true_total};
}

}  // namespace nightlight
