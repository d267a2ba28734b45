#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace nightlight {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float almost_one = 0x1.fffffep-1F;

template <class T>
constexpr T square(T value) {
    return value * value;
}
inline float safe_sqrt(float value) { return std::sqrt(std::max(value, 0.0F)); }

struct Vec2 {
    float x = 0, y = 0;

    friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
};

template <class T>
struct Vector3 {
    T x = 0, y = 0, z = 0;

    template <class Other>
    explicit operator Vector3<Other>() const {
        return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
    }

    friend Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend Vector3 operator/(Vector3 a, T s) { return a * (1 / s); }
    friend bool operator==(Vector3, Vector3) = default;
    Vector3& operator+=(Vector3 b) { return *this = *this + b; }

    friend T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend T abs_dot(Vector3 a, Vector3 b) { return std::abs(dot(a, b)); }
    friend Vector3 cross(Vector3 a, Vector3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend T length_squared(Vector3 a) { return dot(a, a); }
    friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
    friend Vector3 normalized(Vector3 a) { return a / length(a); }
    friend Vector3 absolute(Vector3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
    friend Vector3 lower(Vector3 a, Vector3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
    friend Vector3 upper(Vector3 a, Vector3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
    friend T largest(Vector3 a) { return std::max({a.x, a.y, a.z}); }
    friend T sum(Vector3 a) { return a.x + a.y + a.z; }
    friend bool is_finite(Vector3 a) { return std::isfinite(sum(a)); }
    /// `a` or its opposite, whichever lies on the side of `reference`.
    friend Vector3 facing(Vector3 a, Vector3 reference) { return a * std::copysign(T{1}, dot(a, reference)); }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

/// An orthonormal basis whose z axis is `normal`.
struct Frame {
    Vec3 tangent, bitangent, normal;

    /// Duff et al. 2017, "Building an orthonormal basis, revisited".
    static Frame around(Vec3 n) {
        const float sign = std::copysign(1.0F, n.z);
        const float a = -1 / (sign + n.z);
        const float b = n.x * n.y * a;
        return {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
    }

    /// With its x axis as near to `along` as the normal allows.
    static Frame aligned(Vec3 n, Vec3 along) {
        const Vec3 across = cross(n, along);
        if (!std::isnormal(length_squared(across))) return around(n);
        const Vec3 bitangent = normalized(across);
        return {cross(bitangent, n), bitangent, n};
    }

    Vec3 to_local(Vec3 v) const { return {dot(v, tangent), dot(v, bitangent), dot(v, normal)}; }
    Vec3 to_world(Vec3 v) const { return tangent * v.x + bitangent * v.y + normal * v.z; }
};

struct Bounds {
    Vec3 low{infinity, infinity, infinity};
    Vec3 high{-infinity, -infinity, -infinity};

    void include(Vec3 point) {
        low = lower(low, point);
        high = upper(high, point);
    }
    bool empty() const { return low.x > high.x; }
};

}  // namespace nightlight
