#pragma once

#include "transport/evidence.hpp"
#include "transport/hitbuffer.hpp"

namespace nightlight {

struct GatherQuery {
    const SurfacePoint& point;
    const Surface& surface;
    float radius;
    /// The most bounces that a hit's path may have had before it.
    int most_depth;
    /// As in a hit's tag: whether dispersion left the camera path with one lane, and which.
    int32_t lanes;

    /// The terms of a hit's weight; with these defaults it is 1. Its reciprocal is 1 + `splats`
    /// + `earlier` * reverse pdf + (`camera_paths` * the hit's + `gathers` * the hit's) * pdf.
    float splats = 0, earlier = 0, camera_paths = 0, gathers = 0;
};

struct Gathered {
    /// Toward where the camera path came from.
    Spectrum radiance;
    /// The variance and the blur of the estimate, as shares of its square and of itself.
    float variance_share, blur_share;
    /// The emission cell of one hit, chosen by its part in the estimate.
    uint32_t emission_cell;
};

/// Estimates the light that leaves a surface from the hits around the point, with Epanechnikov's
/// kernel. Hits behind a wall do not count, and the part of the disc that lies beyond an edge of the
/// surface is made up for. False if there is no light.
bool gather(const Pass& pass, const HitBuffer& hits, const GatherQuery& query, RandomStream& random, Work& work,
            Gathered& result);

}  // namespace nightlight
