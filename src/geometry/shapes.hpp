#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "math/transform.hpp"

namespace nightlight {

/// Seen from outside, corners run so that (b - a) x (c - a) points at the viewer. Where there are
/// normals, they say which side is outside.
struct Mesh {
    std::vector<Vec3> positions;
    /// Empty, or one for each position.
    std::vector<Vec3> normals;
    /// Empty, or one for each position.
    std::vector<Vec2> uvs;
    std::vector<std::array<uint32_t, 3>> triangles;
};

/// A sphere or an open cylinder about the z axis, cut to a range of z and a part of a turn.
struct Quadric {
    enum class Kind { sphere, cylinder };
    Kind kind = Kind::sphere;
    double radius = 1;
    double z_min = -1, z_max = 1;
    double turns = 1;
};

struct Shape {
    std::variant<Mesh, Quadric> form;
    Transform to_world;
    bool inside_out = false;
};

}  // namespace nightlight
