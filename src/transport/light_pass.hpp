#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "transport/evidence.hpp"
#include "transport/hitbuffer.hpp"

namespace nightlight {

/// Each thread's working memory, kept from pass to pass.
using HitChunks = tbb::enumerable_thread_specific<HitChunk>;

/// Traces the plan's light paths into the hitbuffer, and sorts it. If the hits do not fit, a random
/// share of them is kept and scaled up.
void trace_light_paths(const Pass& pass, HitChunks& chunks, HitBuffer& hits, PassResult& result);

/// Adds the hitbuffer's splats to the pass's image.
void add_splats(const Pass& pass, const HitBuffer& hits, PassResult& result);

}  // namespace nightlight
