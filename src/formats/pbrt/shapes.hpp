#pragma once

#include "formats/pbrt/context.hpp"

namespace nightlight::pbrt {

std::variant<Mesh, Quadric> read_shape(Parameters& parameters, Context& context);

}  // namespace nightlight::pbrt
