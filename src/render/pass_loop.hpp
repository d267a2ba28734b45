#pragma once

#include "film/checkpoint_files.hpp"
#include "nightlight/render.hpp"
#include "transport/integrator.hpp"

namespace nightlight {

/// Adds passes to a render until a stop rule is met or it is told to stop, saving as it goes and at
/// the end.
Outcome run_passes(Integrator& integrator, Checkpoint& render, CheckpointFiles& files, const RunOptions& run,
                   Control& control, const Observer& observer);

}  // namespace nightlight
