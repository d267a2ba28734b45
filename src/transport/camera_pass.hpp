#pragma once

#include "transport/evidence.hpp"
#include "transport/hitbuffer.hpp"

namespace nightlight {

/// Traces the plan's camera paths, and adds what they find to the pass's image.
void trace_camera_paths(const Pass& pass, const HitBuffer& hits, PassResult& result);

}  // namespace nightlight
