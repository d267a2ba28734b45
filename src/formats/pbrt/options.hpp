#pragma once

#include "formats/pbrt/parameters.hpp"
#include "scene/description.hpp"

/// The directives that come before WorldBegin.
namespace nightlight::pbrt {

void read_camera(Parameters& parameters, const Transform& to_world, SceneDescription& scene);
void read_film(Parameters& parameters, SceneDescription& scene);
void read_filter(Parameters& parameters, SceneDescription& scene);
void read_integrator(Parameters& parameters, SceneDescription& scene);
/// These only say how pbrt would get to the picture, so they are checked and then dropped.
void read_sampler(Parameters& parameters, SceneDescription& scene);
void read_accelerator(Parameters& parameters, SceneDescription& scene);

}  // namespace nightlight::pbrt
