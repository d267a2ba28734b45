#include "spectrum/upsampling.hpp"

#include <tbb/parallel_for.h>

#include "math/transform.hpp"

namespace nightlight {
namespace {

constexpr int table_side = 33;

/// The visible range, mapped to [-1, 1] to keep the fit well conditioned.
template <class T>
T centred(T nm) {
    return (nm - 0.5F * (shortest_nm + longest_nm)) * (2.0F / (longest_nm - shortest_nm));
}

double sigmoid(double x) { return 0.5 + 0.5 * x / std::sqrt(1 + x * x); }

/// One step of the integral that turns a reflectance into a colour under white light.
struct Band {
    Vec3d powers;  // of the centred wavelength: squared, plain and 1
    Vec3d colour;
};

std::vector<Band> make_bands() {
    constexpr int width_nm = 5;
    std::vector<Band> bands;
    for (int start = shortest_nm; start < longest_nm; start += width_nm) {
        Vec3d xyz;
        for (int step = start; step < start + width_nm; ++step) {
            const float nm = static_cast<float>(step) + 0.5F;
            xyz += observer_at(nm) * white_light()(nm);
        }
        const double t = centred(start + width_nm / 2.0);
        bands.push_back({{t * t, t, 1}, xyz_to_rgb(xyz)});
    }
    return bands;
}

/// The colour of a parabola's spectrum as `origin`, and its derivatives as the linear part.
Transform linearised_colour(Vec3d parabola) {
    static const std::vector<Band> bands = make_bands();
    Transform result{{}, {}, {}, {}};
    for (const Band& band : bands) {
        const double x = dot(parabola, band.powers);
        const double inverse_root = 1 / std::sqrt(1 + x * x);
        const Vec3d slope = band.colour * (0.5 * inverse_root * square(inverse_root));
        result.x += slope * band.powers.x;
        result.y += slope * band.powers.y;
        result.z += slope;
        result.origin += band.colour * (0.5 + 0.5 * x * inverse_root);
    }
    return result;
}

/// Newton's method, with steps halved until they help.
Vec3d refine(Vec3d parabola, Vec3d target) {
    Transform model = linearised_colour(parabola);
    for (int iteration = 0; iteration < 40; ++iteration) {
        const double miss = length(model.origin - target);
        if (miss < 1e-6 * largest(target) || !model.invertible()) break;
        Vec3d step = model.inverse().point(target);
        int halvings = 0;
        for (; halvings < 12; ++halvings, step = step / 2) {
            const Transform trial = linearised_colour(parabola + step);
            if (length(trial.origin - target) < miss) {
                model = trial;
                break;
            }
        }
        if (halvings == 12) break;
        parabola += step;
    }
    return parabola;
}

/// Walks from the grey of the same mean, where the answer is known, to the colour.
Vec3d fit(Vec3d colour) {
    constexpr int stages = 4;
    const double mean = std::clamp(sum(colour) / 3, 1e-9, 1 - 1e-9);
    const Vec3d grey{mean, mean, mean};
    Vec3d parabola{0, 0, (mean - 0.5) / std::sqrt(mean * (1 - mean))};
    for (int stage = 1; stage <= stages; ++stage) {
        parabola = refine(parabola, grey + (colour - grey) * (1 - square(1 - double(stage) / stages)));
    }
    return parabola;
}

/// Table steps are even in the root of a part, since fits change fastest near zero.
Vec3d table_colour(int largest_part, int row, int column) {
    const double a = 0.5 * square(column / (table_side - 1.0)), b = 0.5 * square(row / (table_side - 1.0));
    return std::array<Vec3d, 3>{{{0.5, a, b}, {b, 0.5, a}, {a, b, 0.5}}}[largest_part];
}

}  // namespace

Curve reflectance_from_rgb(Rgb colour) {
    if (colour.x == colour.y && colour.y == colour.z) return Curve::constant(colour.x);
    const Vec3d parabola = fit(Vec3d(colour));
    return Curve::tabulate([&](double nm) {
        const double t = centred(nm);
        return sigmoid(dot(parabola, {t * t, t, 1}));
    });
}

Curve unbounded_from_rgb(Rgb colour) {
    const float scale = 2 * largest(colour);
    return scale > 0 ? reflectance_from_rgb(colour / scale).scaled(scale) : Curve::constant(0);
}

Curve emission_from_rgb(Rgb colour) {
    const Curve filter = unbounded_from_rgb(colour);
    return Curve::tabulate([&](double nm) { return filter(float(nm)) * white_light()(float(nm)); });
}

const RgbUpsampler& RgbUpsampler::instance() {
    static const RgbUpsampler upsampler;
    return upsampler;
}

RgbUpsampler::RgbUpsampler() : parabolas_(size_t{3} * table_side * table_side) {
    tbb::parallel_for(0, 3 * table_side, [&](int line) {
        const int part = line / table_side, row = line % table_side;
        Vec3d parabola = fit(table_colour(part, row, table_side - 1));
        for (int column = table_side - 1; column >= 0; --column) {
            parabola = refine(parabola, table_colour(part, row, column));
            parabolas_[line * table_side + column] = Vec3(parabola);
        }
    });
}

Spectrum RgbUpsampler::unbounded(Rgb colour, const Spectrum& nm) const {
    const float most = largest(colour);
    if (!(most > 0)) return 0;
    const std::array<float, 5> parts{colour.x, colour.y, colour.z, colour.x, colour.y};
    const int part = colour.x == most ? 0 : (colour.y == most ? 1 : 2);
    const auto position = [&](float value) { return safe_sqrt(value / most) * (table_side - 1); };
    const float x = position(parts[part + 1]), y = position(parts[part + 2]);
    const int column = std::min(static_cast<int>(x), table_side - 2),
              row = std::min(static_cast<int>(y), table_side - 2);
    const Vec3* corner = &parabolas_[(part * table_side + row) * table_side + column];
    const auto mix = [](Vec3 a, Vec3 b, float t) { return a + (b - a) * t; };
    const float across = x - static_cast<float>(column);
    const Vec3 parabola = mix(mix(corner[0], corner[1], across),
                              mix(corner[table_side], corner[table_side + 1], across), y - static_cast<float>(row));
    const Spectrum t = centred(nm);
    const Spectrum height = (t * parabola.x + parabola.y) * t + parabola.z;
    return (1 + height / safe_sqrt(1 + height * height)) * most;
}

}  // namespace nightlight
