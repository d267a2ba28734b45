#pragma once

#include <optional>

#include "geometry/surface.hpp"
#include "math/transform.hpp"
#include "nightlight/image.hpp"

namespace nightlight {

/// Looks along its z axis, with x to the right and y up.
struct CameraDescription {
    Transform to_world;
    /// Across the picture's shorter side.
    double fov_degrees = 90;
    double lens_radius = 0;
    double focal_distance = 1;
};

/// A thin lens. Raster positions count pixels from the picture's top left corner.
class Camera {
public:
    Camera(const CameraDescription& description, Resolution resolution);

    Vec3 lens_point(Vec2 random) const;
    Ray ray(Vec2 raster, Vec3 lens_point) const {
        return {lens_point, normalized(corner_ + right_ * raster.x + down_ * raster.y - lens_point)};
    }
    /// The inverse of `ray`. Empty for a direction behind the lens.
    std::optional<Vec2> raster_of(const Ray& ray) const;
    /// Pixels per solid angle in a direction from the lens.
    float pixel_density(Vec3 direction) const {
        const float cosine = dot(direction, axis_);
        return 1 / (square(pixel_angle_) * cosine * square(cosine));
    }
    /// The size of the central pixel at distance 1.
    float pixel_angle() const { return pixel_angle_; }

private:
    Vec3 centre_, lens_x_, lens_y_;
    // The picture on the plane of focus.
    Vec3 corner_, right_, down_;
    Vec3 axis_;
    Affine<float> to_raster_;
    float pixel_angle_;
};

}  // namespace nightlight
