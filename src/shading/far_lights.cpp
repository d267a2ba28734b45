#include "shading/far_lights.hpp"

#include "math/sampling.hpp"

namespace nightlight {
namespace {

float mean_of(const Image* image) {
    if (image == nullptr) return 1;
    double total = 0;
    for (const Rgb pixel : image->pixels) total += sum(pixel) / 3;
    return static_cast<float>(total / static_cast<double>(image->pixels.size()));
}

/// Favours what is brighter than the mean, since scattered rays find the rest well (Karlik et al. 2019).
GridDistribution pixel_distribution(const Image* image, float mean) {
    if (image == nullptr) return {std::vector{1.0F}, 1};
    std::vector<float> weights(image->pixels.size());
    std::ranges::transform(image->pixels, weights.begin(), [&](Rgb pixel) {
        const float grey = sum(pixel) / 3;
        return std::max(grey - mean, 0.0F) + 0.2F * grey + 0.01F * mean;
    });
    return {weights, static_cast<uint32_t>(image->window.width())};
}

}  // namespace

EmissionDisc::EmissionDisc(const Bounds& scene, Vec3 centre, float core_radius)
    : centre_(centre), core_squared_(square(core_radius)) {
    const Vec3 reach = scene.empty() ? Vec3{} : upper(absolute(scene.low - centre), absolute(scene.high - centre));
    log_range_ = std::log(2 + length_squared(reach) / core_squared_);
    const float padding = core_radius + 1e-5F * largest(reach);
    padded_scene_ = {scene.low - Vec3{1, 1, 1} * padding, scene.high + Vec3{1, 1, 1} * padding};
}

bool EmissionDisc::place(Vec2 aim, LightRay& ray) const {
    const Vec2 across = on_circle(aim.y) * std::sqrt(core_squared_ * std::expm1(aim.x * log_range_));
    const Vec3 through = centre_ + aiming_frame(ray.direction).to_world({across.x, across.y, 0});
    // Starting where the ray enters the scene keeps its precision.
    const Vec3 slowness{1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z};
    const Vec3 to_low = (padded_scene_.low - through) * slowness, to_high = (padded_scene_.high - through) * slowness;
    const float enter = largest(lower(to_low, to_high)), leave = -largest(-upper(to_low, to_high));
    ray.start = through + ray.direction * enter;
    return enter < leave && is_finite(ray.start);
}

Vec2 EmissionDisc::aim_of(const LightRay& ray) const {
    const Vec3 local = aiming_frame(ray.direction).to_local(ray.start - centre_);
    return {std::log(1 + (square(local.x) + square(local.y)) / core_squared_) / log_range_, turns_of(local.x, local.y)};
}

float EmissionDisc::pdf_area(const LightRay& ray) const {
    return 1 / (pi * log_range_ * (length_squared(cross(ray.start - centre_, ray.direction)) + core_squared_));
}

SkyLight::SkyLight(const SkyEmitter& emitter, const EmissionDisc& disc)
    : curve(emitter.radiance),
      image_(emitter.image),
      upsampler_(image_ ? &RgbUpsampler::instance() : nullptr),
      mean_(mean_of(image_.get())),
      pixels_(pixel_distribution(image_.get(), mean_)),
      directions_(emitter.to_world),
      disc_(disc) {}

bool SkyLight::sample_toward(Vec3 receiver, Vec2 random, LightRay& ray) const {
    const auto pick = pixels_.pick(random);
    ray = {.start = receiver, .direction = -directions_.to_world(square_to_sphere(pick.point)), .pixel = pick.cell};
    return true;
}

LightRay SkyLight::ray_against(const Ray& escaped) const {
    const uint32_t pixel = image_ ? pixels_.cell_of(sphere_to_square(directions_.to_local(escaped.direction))) : 0;
    return {.start = escaped.origin, .direction = -escaped.direction, .pixel = pixel};
}

Spectrum SkyLight::radiance(const LightRay& ray, const Palette& palette) const {
    if (!image_) return palette[curve];
    return palette[curve] * upsampler_->unbounded(image_->pixels[ray.pixel], palette.wavelengths().nm);
}

}  // namespace nightlight
