#include "geometry/placed_quadric.hpp"

#include "math/sampling.hpp"

namespace nightlight {
namespace {

float turn_of(Vec3d local) { return turns_of(static_cast<float>(local.x), static_cast<float>(local.y)); }

}  // namespace

PlacedQuadric::PlacedQuadric(const Quadric& quadric, const Transform& to_world, bool inside_out)
    : to_world_(to_world * scaling(Vec3d{1, 1, 1} * quadric.radius)),
      to_local_(to_world_.inverse()),
      z_min_(quadric.z_min / quadric.radius),
      z_max_(quadric.z_max / quadric.radius),
      turns_(quadric.turns),
      is_sphere_(quadric.kind == Quadric::Kind::sphere),
      is_whole_sphere_(is_sphere_ && z_min_ <= -1 && z_max_ >= 1 && turns_ >= 1),
      outward_(inside_out ? -1 : 1) {}

Bounds PlacedQuadric::bounds() const {
    const Transform& m = to_world_;
    const Vec3d across = m.x * m.x + m.y * m.y + (is_sphere_ ? m.z * m.z : Vec3d{});
    const Vec3d reach{std::sqrt(across.x), std::sqrt(across.y), std::sqrt(across.z)};
    Bounds bounds;
    for (const double z : {z_min_, z_max_}) {
        const Vec3d centre = m.point({0, 0, is_sphere_ ? 0 : z});
        const Vec3d padded = reach + (reach + absolute(centre)) * rounding_margin;
        bounds.include(Vec3(centre - padded));
        bounds.include(Vec3(centre + padded));
    }
    return bounds;
}

std::optional<Ball> PlacedQuadric::as_ball() const {
    if (!is_whole_sphere_ || outward_ < 0 || !to_world_.keeps_shape()) return std::nullopt;
    return Ball{Vec3(to_world_.origin), static_cast<float>(length(to_world_.x))};
}

bool PlacedQuadric::survives_cuts(Vec3d local) const {
    return is_whole_sphere_ || (local.z >= z_min_ && local.z <= z_max_ && (turns_ >= 1 || turn_of(local) <= turns_));
}

float PlacedQuadric::intersect(const Ray& ray) const {
    const Vec3d origin = to_local_.point(Vec3d(ray.origin));
    const Vec3d direction = to_local_.vector(Vec3d(ray.direction));
    // Measured from the ray's closest approach, which keeps its precision far from the shape.
    const double inverse_speed = 1 / length_squared(radial(direction));
    const double closest = -dot(radial(origin), direction) * inverse_speed;
    const double depth = 1 - length_squared(radial(origin + direction * closest));
    if (!(depth > 0)) return infinity;
    const double half_chord = std::sqrt(depth * inverse_speed);
    for (const double distance : {closest - half_chord, closest + half_chord}) {
        if (distance > 0 && distance < ray.reach && survives_cuts(origin + direction * distance)) {
            return static_cast<float>(distance);
        }
    }
    return infinity;
}

SurfacePoint PlacedQuadric::point_near(Vec3d local) const {
    const Vec3d out = normalized(radial(local));
    SurfacePoint point;
    point.position = Vec3(to_world_.point(local - radial(local) + out));
    point.normal = Vec3(normalized(to_local_.normal_back(out)) * outward_);
    point.shading_normal = point.normal;
    point.clearance = rounding_margin *
                      (largest(absolute(point.position)) + 1e-6F * static_cast<float>(largest(absolute(to_world_.x))));
    return point;
}

SurfacePoint PlacedQuadric::point(const Ray& ray, float distance) const {
    return point_near(to_local_.point(Vec3d(ray.origin) + Vec3d(ray.direction) * distance));
}

SurfacePoint PlacedQuadric::sample(Vec2 random) const {
    const double z = z_min_ + (z_max_ - z_min_) * random.x;
    const double radius = is_sphere_ ? std::sqrt(std::max(1 - z * z, 0.0)) : 1;
    const Vec2 ring = on_circle(random.y * static_cast<float>(turns_));
    return point_near({ring.x * radius, ring.y * radius, z});
}

float PlacedQuadric::pdf_area(const SurfacePoint& point) const {
    const double local_area = 2 * std::numbers::pi * turns_ * (z_max_ - z_min_);
    const double stretch = std::abs(to_world_.determinant()) / length(to_world_.normal_back(Vec3d(point.normal)));
    return static_cast<float>(1 / (local_area * stretch));
}

Vec2 PlacedQuadric::uv(const SurfacePoint& point) const {
    const Vec3d local = to_local_.point(Vec3d(point.position));
    const auto height = [&](double z) { return is_sphere_ ? std::asin(std::clamp(z, -1.0, 1.0)) : z; };
    return {static_cast<float>(turn_of(local) / turns_),
            static_cast<float>((height(local.z) - height(z_min_)) / (height(z_max_) - height(z_min_)))};
}

Vec3 PlacedQuadric::tangent(const SurfacePoint& point) const {
    const Vec3d local = to_local_.point(Vec3d(point.position));
    return Vec3(to_world_.vector({-local.y, local.x, 0}));
}

}  // namespace nightlight
