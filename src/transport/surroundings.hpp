#pragma once

#include "transport/gather.hpp"

namespace nightlight {

/// Hits count as lying on the same surface when the cosine between the normals is above this.
inline constexpr float least_normal_cosine = 0.7F;
/// How far the rays that explore a surface stay above it, per unit of their length.
inline constexpr float skimming_slope = 0.02F;

/// Asks, by short rays, what part of the gather's disc is the same surface.
class Surroundings {
public:
    Surroundings(const Geometry& geometry, const GatherQuery& query, Work& work)
        : geometry_(geometry), query_(query), normal_(query.surface.near_normal()), work_(work) {}

    /// Whether no wall stands between the gather and a hit.
    bool reaches(Vec3 target) const {
        const Vec3 offset = target - query_.point.position;
        const float lift = skimming_slope * length(offset) + 2 * query_.point.clearance;
        // A convex surface bulges between the two, by less than the hit lies below the tangent plane.
        const float bulge = std::max(-2 * dot(offset, normal_), 0.0F);
        ++work_.counters.rays;
        return !geometry_.occluded(segment(query_.point.position + normal_ * (lift + bulge), target + normal_ * lift));
    }

    /// Whether the surface goes on to a point of the disc, given in radii.
    bool covers(Vec2 on_disc) const {
        const Vec3 offset = Frame::around(normal_).to_world({on_disc.x, on_disc.y, 0}) * query_.radius;
        const float lift = skimming_slope * length(offset) + 2 * query_.point.clearance;
        const Ray skim = ray_between(normal_ * lift, offset * 1.1F - normal_ * (0.1F * lift + query_.point.clearance));
        SurfacePoint found;
        if (intersect(skim, found)) return is_same_surface(skim, found);
        const Ray drop = ray_between(offset + normal_ * lift, offset - normal_ * (0.5F * length(offset) + lift));
        return intersect(drop, found) && is_same_surface(drop, found);
    }

private:
    Ray ray_between(Vec3 from_offset, Vec3 to_offset) const {
        const float distance = length(to_offset - from_offset);
        return {query_.point.position + from_offset, (to_offset - from_offset) / distance, distance};
    }
    bool intersect(const Ray& ray, SurfacePoint& found) const {
        ++work_.counters.rays;
        return geometry_.intersect(ray, found);
    }
    bool is_same_surface(const Ray& ray, const SurfacePoint& found) const {
        return dot(facing(found.normal, -ray.direction), normal_) > least_normal_cosine;
    }

    const Geometry& geometry_;
    const GatherQuery& query_;
    Vec3 normal_;
    Work& work_;
};

}  // namespace nightlight
