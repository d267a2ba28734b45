#include "transport/camera_path.hpp"

#include "transport/walk.hpp"
#include "transport/weights.hpp"

namespace nightlight {
namespace {

constexpr float roulette_level = 0.7F;

class CameraPath {
public:
    CameraPath(const Pass& pass, const HitBuffer& hits, Vec2 raster, Vec3 lens, int lane, RandomStream& choices,
               Work& work)
        : pass_(pass),
          hits_(hits),
          tile_(pass.plan.tiles[pass.plan.tiling.tile_at(raster)]),
          choices_(choices),
          work_(work),
          walk_(pass.scene.camera().ray(raster, lens), 1, lane, Transport::from_camera, roulette_level),
          previous_(lens),
          gathering_(pass.mode != Mode::path) {}

    CameraSample trace(SobolSampler& sampler) {
        for (SurfacePoint point; find_next(point) && walk_.depth < pass_.max_depth;) {
            if (!visit(point, sampler.next_block())) break;
        }
        const Rgb rest = to_rgb(radiance_);
        sample_.colour += rest;
        if (rays_before_continuing_) {
            sample_.continued = rest;
            ++work_.continuations;
            work_.continuation_rays += work_.counters.rays - *rays_before_continuing_;
        }
        return sample_;
    }

private:
    Rgb to_rgb(const Spectrum& radiance) const { return pass_.conditions.palette.wavelengths().to_rgb(radiance); }

    /// Follows the ray and adds any light that it runs into. False if it leaves the scene.
    bool find_next(SurfacePoint& point) {
        const Scene& scene = pass_.scene;
        ++work_.counters.rays;
        if (!scene.geometry().intersect(walk_.ray, point)) {
            for (const uint32_t number : scene.skies()) {
                const auto& sky = std::get<SkyLight>(scene.lights()[number]);
                add_emission(sky, number, sky.ray_against(walk_.ray));
            }
            return false;
        }
        if (const uint32_t number = scene.light_at(point); number != Scene::no_light) {
            const auto add = [&](const auto& light) {
                if constexpr (requires { light.ray_from(point, Vec3{}); }) {
                    add_emission(light, number, light.ray_from(point, -walk_.ray.direction));
                }
            };
            std::visit(add, scene.lights()[number]);
        }
        return true;
    }

    /// The density with which light paths start along a ray.
    template <class Kind>
    float emission_density(const Kind& light, uint32_t number, const LightRay& ray) const {
        return pass_.plan.emission.density(number, light.aim_of(ray)) * light.ray_density(ray);
    }

    template <class Kind>
    void add_emission(const Kind& light, uint32_t number, const LightRay& ray) {
        float rivals = 0;
        if (shadow_rays_per_pdf_ > 0) {
            rivals +=
                shadow_rays_per_pdf_ * pass_.plan.shadow_lights.probability(number) * light.pdf_toward(previous_, ray);
        }
        if (light_paths_if_emitter_.value() > 0) {
            rivals += light_paths_if_emitter_.value() * emission_density(light, number, ray);
        }
        const float own = attempts_.continuing();
        if (rivals < infinity) {
            radiance_ += walk_.throughput * light.radiance(ray, pass_.conditions.palette) * (own / (own + rivals));
        }
    }

    /// Does all that happens at a vertex. False if the path ends there.
    bool visit(const SurfacePoint& point, const SampleBlock& random) {
        const Surface surface = walk_.surface_at(pass_, point);
        walk_.disperse_at(surface);
        light_paths_.arrive(surface.cos_back());
        const bool is_rough = !surface.is_smooth();
        const bool is_first_rough = is_rough && !met_rough_;
        float splats = 0, gathers = 0;
        if (!met_rough_) path_length_ += length(point.position - previous_);
        if (is_first_rough) {
            met_rough_ = true;
            attempts_ = attempts_at(pass_, tile_, surface, point.position, path_length_);
            if (walk_.depth == 0) {
                splats = attempts_.splats * square(path_length_) /
                         (pass_.scene.camera().pixel_density(walk_.ray.direction) * surface.cos_back());
            }
        }
        if (is_rough && gathering_) {
            gathers = attempts_.gathers * square(radius_share(surface));
            add_gather(point, surface, splats, gathers);
            if (pass_.mode == Mode::hits) return false;
            gathering_ = surface.diffuse() == nullptr;
        }
        const float arrivals = is_first_rough ? attempts_.arriving : attempts_.continuing();
        if (is_rough) add_shadow_ray(point, surface, random[2].x, random[1], arrivals);
        if (is_first_rough && surface.diffuse() != nullptr && !continue_by_plan(random[3].y)) return false;

        Scatter scatter;
        if (!surface.sample({random[0], random[3].x}, scatter)) return false;
        if (pass_.mode == Mode::photon) {
            const float cosine = abs_dot(scatter.onward, point.normal);
            light_paths_if_emitter_ = light_paths_.left(scatter, cosine, 0);
            light_paths_ = light_paths_.left(scatter, cosine, splats + gathers);
        }
        shadow_rays_per_pdf_ = is_rough ? arrivals / scatter.pdf : 0;
        previous_ = point.position;
        return walk_.follow(point, scatter, random[2].y);
    }

    bool continue_by_plan(float random) {
        if (random >= attempts_.continuation) return false;
        walk_.compensate(attempts_.continuation);
        sample_.colour += to_rgb(std::exchange(radiance_, 0));
        rays_before_continuing_ = work_.counters.rays;
        return true;
    }

    void add_gather(const SurfacePoint& point, const Surface& surface, float splats, float gathers) {
        const float radius =
            std::min(attempts_.radius * radius_share(surface), pass_.grid.largest_radius(point.position));
        if (!(gathers > 0)) return;
        GatherQuery query{point, surface, radius, pass_.max_depth - walk_.depth - 1, walk_.lanes(pass_)};
        if (pass_.mode == Mode::photon) {
            query.splats = splats / gathers;
            query.earlier = light_paths_.value() / gathers;
            query.camera_paths = attempts_.continuing() / gathers;
            query.gathers = attempts_.gathers / gathers;
        }
        Gathered gathered;
        if (!gather(pass_, hits_, query, choices_, work_, gathered)) return;
        const Rgb colour = to_rgb(walk_.throughput * gathered.radiance);
        sample_.colour += colour;
        sample_.gather_deviation = colour * std::sqrt(gathered.variance_share);
        sample_.gather_blur = colour * gathered.blur_share;
        sample_.emission_cell = gathered.emission_cell;
    }

    /// `arrivals` is how many camera paths get as far as this shadow ray.
    void add_shadow_ray(const SurfacePoint& point, const Surface& surface, float light_random, Vec2 random,
                        float arrivals) {
        const auto pick = pass_.plan.shadow_lights.pick(light_random);
        const auto connect = [&]<class Kind>(const Kind& light) {
            LightRay ray;
            Scatter scatter;
            if (!light.sample_toward(point.position, random, ray) || !surface.evaluate(-ray.direction, scatter)) return;
            const Spectrum arriving = walk_.throughput * scatter.value * light.radiance(ray, pass_.conditions.palette);
            if (largest(arriving) == 0) return;
            ++work_.counters.rays;
            const Ray shadow = is_at_infinity<Kind> ? point.ray_along(scatter.onward)
                                                    : segment(point.toward(scatter.onward), ray.start);
            if (pass_.scene.geometry().occluded(shadow)) return;

            float densities = arrivals * pick.probability * light.pdf_toward(point.position, ray);
            if (can_be_hit<Kind>) densities += attempts_.continuing() * scatter.pdf;
            if (light_paths_.value() > 0) {
                densities += light_paths_.value() * scatter.reverse_pdf * abs_dot(ray.direction, point.normal) *
                             emission_density(light, pick.index, ray);
            }
            const Spectrum weighted = arriving * (arrivals / densities);
            radiance_ += weighted;
            if (sample_.first_shadow_ray == Rgb{}) {
                sample_.first_shadow_ray = to_rgb(weighted);
                sample_.shadow_light = pick.index;
            }
        };
        std::visit(connect, pass_.scene.lights()[pick.index]);
    }

    const Pass& pass_;
    const HitBuffer& hits_;
    const TilePlan& tile_;
    RandomStream& choices_;
    Work& work_;

    Walk walk_;
    /// Light that is not yet in the sample's colour.
    Spectrum radiance_ = 0;
    CameraSample sample_;
    Vec3 previous_;
    float path_length_ = 0;
    bool met_rough_ = false, gathering_;
    std::optional<uint64_t> rays_before_continuing_;

    Attempts attempts_;
    /// Splats and gathers as rivals. If the next vertex is an emitter, those at the last vertex are not.
    RivalSum light_paths_, light_paths_if_emitter_;
    /// Shadow rays from the last vertex, over the pdf of the direction taken there.
    float shadow_rays_per_pdf_ = 0;
};

}  // namespace

[[gnu::flatten]] CameraSample trace_camera_path(const Pass& pass, const HitBuffer& hits, Vec2 pixel_centre,
                                                SobolSampler& sampler, RandomStream& choices, Work& work) {
    const SampleBlock random = sampler.next_block();
    const Vec2 raster = pixel_centre + pass.filter.sample(random[0]);
    // A lone path finds the most hits in the pass's lane. Several do better to spread over the lanes,
    // above all in a sparkle, which shows only a narrow band.
    constexpr uint32_t least_samples_to_spread = 8;
    const bool spreads = pass.plan.tiles[pass.plan.tiling.tile_at(pixel_centre)].samples >= least_samples_to_spread;
    const int lane = spreads ? static_cast<int>(random[2].x * lane_count) : pass.conditions.lane;
    return CameraPath(pass, hits, raster, pass.scene.camera().lens_point(random[1]), lane, choices, work)
        .trace(sampler);
}

}  // namespace nightlight
