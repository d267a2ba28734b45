#pragma once

#include <variant>
#include <vector>

#include "shading/palette.hpp"

namespace nightlight {

/// Positions in the scene's lists.
enum class TextureId : uint32_t {};
enum class MaterialId : uint32_t {};

/// Squares of side 1 in `uv * scale + offset`. The one at the origin is `even`.
struct Checkerboard {
    TextureId even, odd;
    Vec2 scale{1, 1}, offset;
};

/// A number, such as a roughness, is a texture whose curves are constant.
using Texture = std::variant<CurveId, Checkerboard>;

struct Roughness {
    /// Along the surface's tangent, and across it.
    TextureId along, across;
    /// Whether the textures give the square of GGX's alpha, or alpha itself.
    bool squared = false;
};

struct DiffuseMaterial {
    TextureId reflectance;
};

/// A metal with the complex index of refraction eta + i k.
struct ConductorMaterial {
    TextureId eta, k;
    Roughness roughness;
};

/// A metal given by its reflectance at normal incidence.
struct TintedConductorMaterial {
    TextureId reflectance;
    Roughness roughness;
};

struct DielectricMaterial {
    CurveId eta;
    /// Whether `eta` varies with wavelength.
    bool dispersive = false;
    Roughness roughness;
};

using Material = std::variant<DiffuseMaterial, ConductorMaterial, TintedConductorMaterial, DielectricMaterial>;

}  // namespace nightlight
