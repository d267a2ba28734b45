#include "geometry/placed_mesh.hpp"

#include <atomic>

#include "base/parallel.hpp"

namespace nightlight {

PlacedMesh::PlacedMesh(Mesh mesh, const Transform& to_world, bool inside_out) : mesh_(std::move(mesh)) {
    for (Vec3& position : mesh_.positions) position = Vec3(to_world.point(Vec3d(position)));
    const Transform to_object = to_world.inverse();
    for (Vec3& normal : mesh_.normals) {
        const Vec3d turned = to_object.normal_back(Vec3d(inside_out ? -normal : normal));
        normal = std::isnormal(length(turned)) ? Vec3(normalized(turned)) : Vec3{};
    }
    // A triangle with no area has no normal, yet rounding could let a ray hit it.
    std::erase_if(mesh_.triangles, [&](const auto& corners) {
        const Vec3 first = mesh_.positions[corners[0]];
        return cross(mesh_.positions[corners[1]] - first, mesh_.positions[corners[2]] - first) == Vec3{};
    });
    // Embree reads each position as four floats, so the last one needs something after it.
    mesh_.positions.reserve(mesh_.positions.size() + 1);
    prepare_faces((to_world.determinant() < 0) != inside_out);
}

void PlacedMesh::prepare_faces(bool flipped) {
    faces_.resize(mesh_.triangles.size());
    std::atomic<bool> is_smooth = false;
    parallel_for_each_index(faces_.size(), [&](size_t triangle) {
        const auto [a, b, c] = mesh_.triangles[triangle];
        const Vec3 corner = mesh_.positions[a];
        const Vec3 edge_b = mesh_.positions[b] - corner, edge_c = mesh_.positions[c] - corner;
        // In double, since the square of a tiny or huge triangle's area leaves the range of floats.
        Vec3 normal(normalized(Vec3d(cross(edge_b, edge_c))) * (flipped ? -1.0 : 1.0));
        if (!mesh_.normals.empty()) {
            normal = facing(normal, mesh_.normals[a] == Vec3{} ? normal : mesh_.normals[a]);
            const auto leans = [&](uint32_t vertex) { return length_squared(mesh_.normals[vertex] - normal) > 1e-9F; };
            if (!is_smooth && (leans(a) || leans(b) || leans(c))) is_smooth = true;
        }
        // Only errors along the normal count, so a huge floor needs no more clearance than a small one.
        const Vec3 spread = absolute(corner) + absolute(edge_b) + absolute(edge_c);
        faces_[triangle] = {normal, rounding_margin * (dot(spread, absolute(normal)) + 1e-6F * largest(spread))};
    });
    // Exporters give flat meshes normals too, which would only cost time.
    if (!is_smooth) mesh_.normals = {};
}

Bounds PlacedMesh::bounds() const {
    Bounds bounds;
    for (const Vec3 position : mesh_.positions) bounds.include(position);
    return bounds;
}

float PlacedMesh::area(uint32_t triangle) const {
    const auto [a, b, c] = mesh_.triangles[triangle];
    const std::vector<Vec3>& at = mesh_.positions;
    return static_cast<float>(length(Vec3d(cross(at[b] - at[a], at[c] - at[a]))) / 2);
}

Vec2 PlacedMesh::uv(const SurfacePoint& point) const {
    // Without coordinates, the corners are (0, 0), (1, 0) and (1, 1), as in pbrt.
    if (mesh_.uvs.empty()) return {point.weights.x + point.weights.y, point.weights.y};
    return interpolate(mesh_.uvs, point.triangle, point.weights);
}

Vec3 PlacedMesh::tangent(const SurfacePoint& point) const {
    const auto [a, b, c] = mesh_.triangles[point.triangle];
    const Vec3 edge_b = mesh_.positions[b] - mesh_.positions[a];
    if (mesh_.uvs.empty()) return edge_b;
    const Vec3 edge_c = mesh_.positions[c] - mesh_.positions[a];
    const Vec2 uv_b = mesh_.uvs[b] - mesh_.uvs[a], uv_c = mesh_.uvs[c] - mesh_.uvs[a];
    const float determinant = uv_b.x * uv_c.y - uv_b.y * uv_c.x;
    if (std::abs(determinant) < 1e-9F) return Frame::around(point.normal).tangent;
    return (edge_b * uv_c.y - edge_c * uv_b.y) / determinant;
}

}  // namespace nightlight
