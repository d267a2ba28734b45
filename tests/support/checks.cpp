#include "support/checks.hpp"

#include <fstream>

#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "nightlight/error.hpp"

namespace nightlight::test {

void check_refused(const std::function<void()>& action, std::initializer_list<std::string> parts) {
    std::string message = "(nothing was refused)";
    try {
        action();
    } catch (const InputError& error) {
        message = error.what();
    }
    for (const std::string& part : parts) CHECK_MESSAGE(mentions(message, part), "wanted \"", part, "\" in: ", message);
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / ("nightlight-" + std::to_string(random_seed()))) {
    std::filesystem::create_directory(path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Path TemporaryFolder::write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
}

double chi_square_excess(const std::function<std::optional<Vec2>(RandomStream&)>& sample,
                         const std::function<double(Vec2)>& density) {
    constexpr size_t side = 24, steps = 48, bins = side * side, sample_count = 100'000;
    std::vector<double> seen(bins + 1), expected(bins + 1);
    RandomStream random(7);
    for (size_t i = 0; i < sample_count; ++i) {
        const std::optional<Vec2> point = sample(random);
        const auto step = [](float t) { return std::min(static_cast<size_t>(std::max(t, 0.0F) * side), side - 1); };
        ++seen[point ? step(point->y) * side + step(point->x) : bins];
    }
    tbb::parallel_for(size_t{0}, bins, [&](size_t bin) {
        RandomStream jitter(bin);
        const auto at = [&](size_t coarse, size_t fine) {
            return (static_cast<float>(coarse * steps + fine) + jitter.next()) / (side * steps);
        };
        for (size_t i = 0; i < steps * steps; ++i) {
            expected[bin] +=
                density({at(bin % side, i % steps), at(bin / side, i / steps)}) * sample_count / (bins * steps * steps);
        }
    });
    expected[bins] = sample_count;
    for (size_t bin = 0; bin < bins; ++bin) expected[bins] -= expected[bin];

    // Bins that expect only a few samples are pooled. The pool also bears the error of the integral.
    constexpr double few = 10, integral_variance = square(1e-3 * sample_count);
    double statistic = 0, freedom = 0, pool_seen = 0, pool_expected = 0;
    for (size_t bin = 0; bin <= bins; ++bin) {
        if (expected[bin] < few || bin == bins) {
            pool_seen += seen[bin];
            pool_expected += expected[bin];
        } else {
            statistic += square(seen[bin] - expected[bin]) / expected[bin];
            ++freedom;
        }
    }
    statistic += square(pool_seen - pool_expected) / (std::abs(pool_expected) + integral_variance);
    REQUIRE(freedom >= 4);
    // Wilson and Hilferty's approximation.
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}

double direction_chi_square_excess(const std::function<std::optional<Vec3>(RandomStream&)>& sample,
                                   const std::function<double(Vec3)>& density) {
    // With libm's trigonometry, so that the test does not rest on the maps that it tests.
    return chi_square_excess(
        [&](RandomStream& random) -> std::optional<Vec2> {
            const std::optional<Vec3> d = sample(random);
            return d ? std::optional(Vec2{(d->z + 1) / 2, std::atan2(d->y, d->x) / (2 * pi) + 0.5F}) : std::nullopt;
        },
        [&](Vec2 point) {
            const float z = 2 * point.x - 1, ring = safe_sqrt(1 - z * z), angle = 2 * pi * (point.y - 0.5F);
            return 4 * pi * density({ring * std::cos(angle), ring * std::sin(angle), z});
        });
}

}  // namespace nightlight::test
