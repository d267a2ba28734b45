#include "shading/surface.hpp"

#include "base/visit.hpp"

namespace nightlight {
namespace {

const Spectrum& look_up(TextureId id, const ShadingContext& context, const SurfacePoint& point) {
    const Texture* texture = &context.textures[static_cast<size_t>(id)];
    while (const auto* board = std::get_if<Checkerboard>(texture)) {
        const Vec2 uv = context.geometry.uv(point);
        const float half_steps = 0.5F * (std::floor(uv.x * board->scale.x + board->offset.x) +
                                         std::floor(uv.y * board->scale.y + board->offset.y));
        texture =
            &context.textures[static_cast<size_t>(half_steps == std::floor(half_steps) ? board->even : board->odd)];
    }
    return context.palette[std::get<CurveId>(*texture)];
}

}  // namespace

Surface::Surface(const Material& material, const ShadingContext& context, const SurfacePoint& point, Vec3 back,
                 int lane, Transport transport)
    : frame_(Frame::around(point.shading_normal)),
      near_normal_(facing(point.normal, back)),
      cos_back_(std::max(dot(near_normal_, back), 1e-7F)),
      transport_(transport) {
    const auto value = [&](TextureId id) -> const Spectrum& { return look_up(id, context, point); };
    const auto roughen = [&](const Roughness& roughness) {
        const auto alpha = [&](TextureId id) { return roughness.squared ? safe_sqrt(value(id)[0]) : value(id)[0]; };
        const float along = alpha(roughness.along), across = alpha(roughness.across);
        if (along != across) frame_ = Frame::aligned(point.shading_normal, context.geometry.tangent(point));
        const Microfacets facets(along, across);
        alpha_ = facets.is_smooth() ? 0 : facets.mean_alpha();
        return facets;
    };
    std::visit(Overloaded{[&](const DiffuseMaterial& m) { bsdf_ = Diffuse{clamped(value(m.reflectance), 0, 1)}; },
                          [&](const ConductorMaterial& m) {
                              bsdf_ = Conductor{value(m.eta), value(m.k), roughen(m.roughness)};
                          },
                          [&](const TintedConductorMaterial& m) {
                              const Spectrum tint = clamped(value(m.reflectance), 0, 0.9999F);
                              bsdf_ = Conductor{1, 2 * safe_sqrt(tint / (1 - tint)), roughen(m.roughness)};
                          },
                          [&](const DielectricMaterial& m) {
                              // A tabulated index is zero outside its table, where it counts as 1.
                              const float eta = context.palette[m.eta][lane];
                              dispersive_ = m.dispersive;
                              const bool bends = eta > 0 && eta != 1;
                              if (!bends) alpha_ = 0;
                              bsdf_ = bends ? Dielectric{eta, roughen(m.roughness)} : Dielectric{1, {0, 0}};
                          }},
               material);
    local_back_ = frame_.to_local(back);
}

}  // namespace nightlight
