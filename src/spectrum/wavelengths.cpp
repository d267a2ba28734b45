#include "spectrum/wavelengths.hpp"

#include <numeric>

namespace nightlight {
namespace {

std::vector<float> share_per_nanometre(const std::vector<const Curve*>& emissions) {
    constexpr size_t count = longest_nm - shortest_nm;
    std::vector<float> shares(count);
    std::vector<double> seen(count);
    for (const Curve* emission : emissions) {
        for (size_t i = 0; i < count; ++i) {
            const auto nm = static_cast<float>(shortest_nm + i);
            seen[i] = emission->integral(nm, nm + 1) * sum(observer_at(nm + 0.5F));
        }
        const double total = std::accumulate(seen.begin(), seen.end(), 0.0);
        for (size_t i = 0; total > 0 && i < count; ++i) shares[i] += static_cast<float>(seen[i] / total);
    }
    return shares;
}

}  // namespace

Spectrum Wavelengths::evaluate(const Curve& curve) const {
    Spectrum::Lanes values = nm.lanes();
    for (float& value : values) value = curve(value);
    return Spectrum(values);
}

WavelengthSampler::WavelengthSampler(const std::vector<const Curve*>& emissions)
    : nanometres_(share_per_nanometre(emissions)) {}

Wavelengths WavelengthSampler::draw(float random) const {
    Spectrum::Lanes nm, red, green, blue;
    for (int lane = 0; lane < lane_count; ++lane) {
        const auto pick = nanometres_.pick(std::min((static_cast<float>(lane) + random) / lane_count, almost_one));
        nm[lane] = static_cast<float>(shortest_nm + pick.index) + pick.rest;
        const Rgb colour(xyz_to_rgb(observer_at(nm[lane])) / (double{pick.probability} * lane_count));
        red[lane] = colour.x;
        green[lane] = colour.y;
        blue[lane] = colour.z;
    }
    return {Spectrum(nm), Spectrum(red), Spectrum(green), Spectrum(blue)};
}

}  // namespace nightlight
