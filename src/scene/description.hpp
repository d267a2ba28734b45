#pragma once

#include <optional>

#include "scene/camera.hpp"
#include "shading/light.hpp"
#include "shading/material.hpp"

namespace nightlight {

struct FilterDescription {
    enum class Kind { box, triangle, gaussian };
    Kind kind = Kind::gaussian;
    /// In pixels.
    Vec2 radius{1.5F, 1.5F};
    float sigma = 0.5F;
};

struct Object {
    Shape shape;
    MaterialId material{};
    std::optional<SurfaceEmitter> emitter;
};

using Emitter = std::variant<PointEmitter, DistantEmitter, SkyEmitter>;

/// What every front end produces and every mode renders.
struct SceneDescription {
    CameraDescription camera;
    Resolution resolution{1280, 720};
    FilterDescription filter;
    /// The most bounces of a path; without it, roulette alone ends paths.
    std::optional<int> max_depth;
    double shutter_open = 0, shutter_close = 1;

    std::vector<Curve> curves;
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Emitter> emitters;

    CurveId add_curve(Curve curve) { return append<CurveId>(curves, std::move(curve)); }
    TextureId add_texture(Texture texture) { return append<TextureId>(textures, texture); }
    MaterialId add_material(Material material) { return append<MaterialId>(materials, material); }
    const Curve& curve(CurveId id) const { return curves[static_cast<size_t>(id)]; }

private:
    template <class Id, class Item>
    static Id append(std::vector<Item>& list, Item item) {
        list.push_back(std::move(item));
        return static_cast<Id>(list.size() - 1);
    }
};

}  // namespace nightlight
