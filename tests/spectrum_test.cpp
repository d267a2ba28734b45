#include "formats/pbrt/spectra.hpp"
#include "spectrum/upsampling.hpp"
#include "spectrum/wavelengths.hpp"
#include "support/checks.hpp"

namespace nightlight::test {
namespace {

Vec3d colour_under_white(const Curve& reflectance) {
    return xyz_to_rgb(
        xyz_of(Curve::tabulate([&](double nm) { return reflectance(float(nm)) * white_light()(float(nm)); })));
}

/// The mean of many passes' estimates.
template <class Radiance>
Vec3d estimate(const WavelengthSampler& sampler, Radiance radiance) {
    constexpr int passes = 512;
    Vec3d total;
    for (int pass = 0; pass < passes; ++pass) {
        const Wavelengths wavelengths = sampler.draw((static_cast<float>(pass) + 0.5F) / passes);
        total += Vec3d(wavelengths.to_rgb(radiance(wavelengths))) / passes;
    }
    return total;
}

Vec2 chromaticity(const Curve& light) {
    const Vec3d xyz = xyz_of(light);
    return {static_cast<float>(xyz.x / sum(xyz)), static_cast<float>(xyz.y / sum(xyz))};
}

}  // namespace

TEST_CASE("an upsampled reflectance lies in [0, 1] and has its colour") {
    RandomStream random(5);
    std::vector<Rgb> colours{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0},          {0, 1, 1},
                             {1, 0, 1}, {1, 1, 1}, {0, 0, 0}, {0.001F, 0, 0.002F}};
    for (int i = 0; i < 300; ++i) colours.push_back({random.next(), random.next(), random.next()});
    for (const Rgb colour : colours) {
        const Curve curve = reflectance_from_rgb(colour);
        CHECK_MESSAGE(length(colour_under_white(curve) - Vec3d(colour)) <= 0.01 * largest(colour), colour.x, " ",
                      colour.y, " ", colour.z);
        for (const float nm : {360.0F, 450.0F, 550.0F, 650.0F, 830.0F}) CHECK((curve(nm) >= 0 && curve(nm) <= 1));
    }
}

TEST_CASE("an image's pixels keep their colour through the table of fits") {
    const WavelengthSampler sampler({&white_light()});
    RandomStream random(6);
    for (int i = 0; i < 100; ++i) {
        const Rgb colour = Rgb{random.next(), random.next(), i % 4 == 0 ? 0 : random.next()} * 50.0F;
        const Vec3d seen = estimate(sampler, [&](const Wavelengths& lanes) {
            return RgbUpsampler::instance().unbounded(colour, lanes.nm) * lanes.evaluate(white_light());
        });
        CHECK(length(seen - Vec3d(colour)) < 0.01 * largest(colour));
    }
}

TEST_CASE("passes estimate each light's colour without bias, however narrow or dim it is") {
    const Curve spike({{532, 0}, {532.2F, 1e5F}, {532.4F, 0}}), lamp = blackbody(2700).scaled(1e-3);
    const WavelengthSampler sampler({&spike, &lamp});
    for (const Curve* light : {&spike, &lamp}) {
        const Vec3d truth = xyz_to_rgb(xyz_of(*light));
        CHECK(length(estimate(sampler, [&](const Wavelengths& lanes) { return lanes.evaluate(*light); }) - truth) <
              0.01 * length(truth));
    }
}

TEST_CASE("wavelengths are drawn by emission times the observer") {
    const Curve lamp = blackbody(4000);
    const WavelengthSampler sampler({&lamp});
    constexpr float range = longest_nm - shortest_nm;
    const double total = sum(xyz_of(lamp));
    CHECK(chi_square_excess(
              [&](RandomStream& random) {
                  const float nm = sampler.draw(random.next()).nm[static_cast<int>(random.next() * lane_count)];
                  return Vec2{(nm - shortest_nm) / range, random.next()};
              },
              [&](Vec2 point) {
                  const float nm = shortest_nm + point.x * range;
                  return range * lamp(nm) * sum(observer_at(nm)) / total;
              }) < chi_square_limit);
}

TEST_CASE("standard illuminants and black bodies have their published chromaticities") {
    const auto& named = pbrt::named_spectra();
    const std::vector<std::pair<Curve, Vec2>> published{
        {named.at("stdillum-A"), {0.44757F, 0.40745F}},   {named.at("stdillum-D50"), {0.34567F, 0.35850F}},
        {named.at("stdillum-D65"), {0.31271F, 0.32902F}}, {named.at("stdillum-F2"), {0.37208F, 0.37529F}},
        {named.at("stdillum-F11"), {0.38052F, 0.37713F}}, {named.at("illum-acesD60"), {0.32168F, 0.33767F}},
        {blackbody(2856), {0.44757F, 0.40745F}}};
    for (const auto& [light, expected] : published) {
        CHECK(std::abs(chromaticity(light).x - expected.x) < 1e-3F);
        CHECK(std::abs(chromaticity(light).y - expected.y) < 1e-3F);
    }
}

TEST_CASE("all of pbrt's glasses, metals and illuminants are there") {
    const auto& named = pbrt::named_spectra();
    const std::map<std::string, double> index_at_d_line{{"BK7", 1.51680},   {"BAF10", 1.67003}, {"FK51A", 1.48656},
                                                        {"LASF9", 1.85025}, {"F5", 1.67271},    {"F10", 1.72828},
                                                        {"F11", 1.78472}};
    for (const auto& [name, index] : index_at_d_line) CHECK(named.at("glass-" + name)(587.56F) == within(2e-5, index));
    for (const std::string metal : {"Ag", "Al", "Au", "Cu", "CuZn", "MgO", "TiO2"}) {
        CHECK(named.at("metal-" + metal + "-eta")(550) > 0);
        CHECK(named.contains("metal-" + metal + "-k"));
    }
    for (int number = 1; number <= 12; ++number) CHECK(named.contains("stdillum-F" + std::to_string(number)));
}

}  // namespace nightlight::test
