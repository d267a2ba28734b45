#pragma once

#include "base/input_files.hpp"
#include "scene/description.hpp"

namespace nightlight {

/// Reads a scene in pbrt-v4's format. What is not supported is refused by name and line.
SceneDescription load_pbrt(InputFiles& files);

}  // namespace nightlight
