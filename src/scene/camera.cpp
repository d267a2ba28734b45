#include "scene/camera.hpp"

#include "math/sampling.hpp"

namespace nightlight {

Camera::Camera(const CameraDescription& description, Resolution resolution) {
    const Transform& to_world = description.to_world;
    const double depth = description.lens_radius > 0 ? description.focal_distance : 1;
    const double pixel =
        2 * depth * std::tan(radians(description.fov_degrees) / 2) / std::min(resolution.width, resolution.height);
    const Vec3d corner = to_world.vector({-pixel * resolution.width / 2, pixel * resolution.height / 2, depth});
    const Vec3d right = to_world.x * pixel, down = to_world.y * -pixel;
    const Vec3d axis = facing(normalized(cross(right, down)), corner);

    centre_ = Vec3(to_world.origin);
    lens_x_ = Vec3(to_world.x * description.lens_radius);
    lens_y_ = Vec3(to_world.y * description.lens_radius);
    corner_ = Vec3(to_world.origin + corner);
    right_ = Vec3(right);
    down_ = Vec3(down);
    axis_ = Vec3(axis);
    to_raster_ = Affine<float>(Transform{right, down, axis, to_world.origin + corner}.inverse());
    pixel_angle_ = static_cast<float>(std::sqrt(length(cross(right, down))) / dot(corner, axis));
}

Vec3 Camera::lens_point(Vec2 random) const {
    if (lens_x_ == Vec3{}) return centre_;
    const Vec2 disc = sample_disc(random);
    return centre_ + lens_x_ * disc.x + lens_y_ * disc.y;
}

std::optional<Vec2> Camera::raster_of(const Ray& ray) const {
    const Vec3 origin = to_raster_.point(ray.origin), direction = to_raster_.vector(ray.direction);
    if (!(direction.z > 0)) return std::nullopt;
    const Vec3 in_focus = origin - direction * (origin.z / direction.z);
    return Vec2{in_focus.x, in_focus.y};
}

}  // namespace nightlight
