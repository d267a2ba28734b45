#include "geometry/geometry.hpp"

#include <fmt/format.h>

#if NIGHTLIGHT_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "base/visit.hpp"
#include "math/simd.hpp"
#include "nightlight/error.hpp"

namespace nightlight {
namespace {

/// Embree may abort on a ray that is not finite, and one bad sample must not end a render.
bool is_traceable(const Ray& ray) {
    return sum(absolute(ray.origin) + absolute(ray.direction)) < 1e18F && ray.reach >= 0;
}

/// Embree reads a ray as whole vectors. Storing it as such spares it a stall.
void to_embree(const Ray& ray, RTCRay& query) {
    constexpr simd::FixedTag<float, 4> four;
    const auto store = [&](Vec3 v, float last, float* to) {
        const auto one = [&](float value) { return simd::Set(four, value); };
        const auto low = simd::InterleaveLower(four, one(v.x), one(v.y)),
                   high = simd::InterleaveLower(four, one(v.z), one(last));
        simd::Store(simd::ConcatLowerLower(four, high, low), four, to);
    };
    store(ray.origin, 0, &query.org_x);
    store(ray.direction, 0, &query.dir_x);
    query.tfar = ray.reach;
    query.mask = ~0U;
    query.id = query.flags = 0;
}

Ray from_embree(const RTCRay& ray) {
    return {{ray.org_x, ray.org_y, ray.org_z}, {ray.dir_x, ray.dir_y, ray.dir_z}, ray.tfar};
}

// Only single rays are traced, so the callbacks always get one valid ray.

void bound_quadric(const RTCBoundsFunctionArguments* call) {
    const auto [low, high] = static_cast<const PlacedQuadric*>(call->geometryUserPtr)->bounds();
    *call->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

void intersect_quadric(const RTCIntersectFunctionNArguments* call) {
    auto* query = reinterpret_cast<RTCRayHit*>(call->rayhit);
    const float distance = static_cast<const PlacedQuadric*>(call->geometryUserPtr)->intersect(from_embree(query->ray));
    if (distance == infinity) return;
    query->ray.tfar = distance;
    query->hit.geomID = call->geomID;
}

void occlude_by_quadric(const RTCOccludedFunctionNArguments* call) {
    auto* ray = reinterpret_cast<RTCRay*>(call->ray);
    if (static_cast<const PlacedQuadric*>(call->geometryUserPtr)->intersect(from_embree(*ray)) < infinity) {
        ray->tfar = -infinity;
    }
}

RTCGeometry describe(RTCDevice device, const PlacedMesh& placed) {
    const Mesh& mesh = placed.mesh();
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh.positions.data(), 0,
                               sizeof(Vec3), mesh.positions.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(mesh.triangles[0]), mesh.triangles.size());
    return geometry;
}

RTCGeometry describe(RTCDevice device, PlacedQuadric& quadric) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, 1);
    rtcSetGeometryUserData(geometry, &quadric);
    rtcSetGeometryBoundsFunction(geometry, bound_quadric, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect_quadric);
    rtcSetGeometryOccludedFunction(geometry, occlude_by_quadric);
    return geometry;
}

PlacedShape place(Shape& shape) {
    return std::visit(
        Overloaded{
            [&](Mesh& mesh) -> PlacedShape { return PlacedMesh(std::move(mesh), shape.to_world, shape.inside_out); },
            [&](Quadric& quadric) -> PlacedShape { return PlacedQuadric(quadric, shape.to_world, shape.inside_out); }},
        shape.form);
}

}  // namespace

struct Geometry::Accelerator {
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};

    void require_no_error() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw Error(fmt::format("Embree failed with error {}", int{error}));
    }

#if NIGHTLIGHT_EMBREE_VERSION >= 4
    void intersect(RTCRayHit& query) const { rtcIntersect1(scene.get(), &query); }
    void occlude(RTCRay& ray) const { rtcOccluded1(scene.get(), &ray); }
#else
    void intersect(RTCRayHit& query) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene.get(), &context, &query);
    }
    void occlude(RTCRay& ray) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcOccluded1(scene.get(), &context, &ray);
    }
#endif
};

Geometry::Geometry(std::vector<Shape> shapes) : accelerator_(std::make_unique<Accelerator>()) {
    shapes_.reserve(shapes.size());
    for (Shape& shape : shapes) {
        const Bounds own = std::visit([](auto& placed) { return placed.bounds(); }, shapes_.emplace_back(place(shape)));
        if (own.empty()) continue;
        if (!(largest(upper(absolute(own.low), absolute(own.high))) <= largest_coordinate)) {
            throw InputError(fmt::format("shape number {} reaches further than {:g} units from the camera",
                                         shapes_.size(), largest_coordinate));
        }
        bounds_.include(own.low);
        bounds_.include(own.high);
    }

    accelerator_->require_no_error();
    RTCDevice device = accelerator_->device.get();
    accelerator_->scene.reset(rtcNewScene(device));
    RTCScene scene = accelerator_->scene.get();
    // Robust: no ray slips between two triangles. Medium: the same tree on any number of threads.
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_MEDIUM);
    for (uint32_t number = 0; number < shapes_.size(); ++number) {
        RTCGeometry geometry = std::visit([&](auto& placed) { return describe(device, placed); }, shapes_[number]);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(scene, geometry, number);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene);
    accelerator_->require_no_error();
}

Geometry::~Geometry() = default;

bool Geometry::intersect(const Ray& ray, SurfacePoint& point) const {
    if (!is_traceable(ray)) return false;
    RTCRayHit query;
    to_embree(ray, query.ray);
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    accelerator_->intersect(query);
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;
    std::visit(Overloaded{[&](const PlacedMesh& mesh) {
                              point = mesh.point(hit.primID, {hit.u, hit.v});
                          },
                          [&](const PlacedQuadric& quadric) { point = quadric.point(ray, query.ray.tfar); }},
               shapes_[hit.geomID]);
    point.shape = hit.geomID;
    return true;
}

bool Geometry::occluded(const Ray& ray) const {
    if (!is_traceable(ray)) return true;
    RTCRay query;
    to_embree(ray, query);
    accelerator_->occlude(query);
    return query.tfar < 0;
}

Vec2 Geometry::uv(const SurfacePoint& point) const {
    return std::visit([&](const auto& placed) { return placed.uv(point); }, shapes_[point.shape]);
}

Vec3 Geometry::tangent(const SurfacePoint& point) const {
    return std::visit([&](const auto& placed) { return placed.tangent(point); }, shapes_[point.shape]);
}

}  // namespace nightlight
