#include "film/filter.hpp"

namespace nightlight {
namespace {

std::vector<float> tabulate(const FilterDescription& filter, float radius) {
    using Kind = FilterDescription::Kind;
    if (filter.kind == Kind::box) return {1};
    constexpr int count = 128;
    const auto bell = [&](double x) { return std::exp(-0.5 * square(x / filter.sigma)); };
    std::vector<float> values(count);
    for (int i = 0; i < count; ++i) {
        const double x = radius * std::abs(2 * (i + 0.5) / count - 1);
        values[i] = static_cast<float>(filter.kind == Kind::triangle ? radius - x : bell(x) - bell(radius));
    }
    return values;
}

}  // namespace

Filter::Profile::Profile(const FilterDescription& description, float half_width)
    : steps(tabulate(description, half_width)),
      radius(half_width),
      step_width(2 * half_width / static_cast<float>(steps.size())) {}

}  // namespace nightlight
