#pragma once

#include "transport/gather.hpp"

namespace nightlight {

/// What one camera path found, and the parts of it that the planner wants to know.
struct CameraSample {
    Rgb colour;
    /// From beyond a diffuse first surface.
    Rgb continued;
    /// The root of the variance, and the blur, of the path's last gather; and a cell to blame for it.
    Rgb gather_deviation, gather_blur;
    uint32_t emission_cell = 0;
    /// What the path's first shadow ray brought, and from which light.
    Rgb first_shadow_ray;
    uint32_t shadow_light = 0;
};

/// Traces a path through a point of the picture. `pixel_centre` is a raster position.
CameraSample trace_camera_path(const Pass& pass, const HitBuffer& hits, Vec2 pixel_centre, SobolSampler& sampler,
                               RandomStream& choices, Work& work);

}  // namespace nightlight
