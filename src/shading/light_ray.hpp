#pragma once

#include "geometry/surface.hpp"

namespace nightlight {

/// Light on its way from an emitter.
struct LightRay {
    /// On the emitter, clear of its surface. For a light at infinity, any point of the ray.
    Vec3 start;
    Vec3 direction;
    /// For a surface, its outward normal and the density per area of choosing this point.
    Vec3 normal{};
    float pdf_area = 0;
    /// For a sky, the pixel of its image.
    uint32_t pixel = 0;
};

/// Every light offers the same operations. Where a light is a point or has a single direction, the
/// delta function is left out of its radiance and of both densities alike.
///
///   bool sample_toward(receiver, random, ray)  chooses the light's end of a shadow ray
///   float pdf_toward(receiver, ray)            its density per solid angle at the receiver
///   bool emit(aim, random, ray)                starts a light path; `aim` is the point of the unit
///                                              square that the emission guide chooses
///   Vec2 aim_of(ray)                           the inverse of `emit`
///   float ray_density(ray)                     of `emit` with a uniform aim, per solid angle and per
///                                              area across the ray
///   Spectrum radiance(ray, palette)
///   double extent()                            emitted power over the luminance of its curve, roughly

/// A frame that turns smoothly around all axis-aligned directions, so that `emit` and `aim_of`
/// agree despite rounding.
inline Frame aiming_frame(Vec3 axis) { return Frame::aligned(axis, {0.36F, 0.48F, 0.8F}); }

}  // namespace nightlight
