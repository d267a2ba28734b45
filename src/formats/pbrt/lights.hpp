#pragma once

#include "formats/pbrt/context.hpp"

namespace nightlight::pbrt {

Emitter read_light(Parameters& parameters, const Transform& to_world, Context& context);
SurfaceEmitter read_area_light(Parameters& parameters, Context& context);

}  // namespace nightlight::pbrt
