#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

namespace nightlight {

/// Calls `body(i)` for each i below `count`, in parallel, for bodies too small to be a task each.
template <class Body>
void parallel_for_each_index(size_t count, Body body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, 2048), [&](const tbb::blocked_range<size_t>& range) {
        for (size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

}  // namespace nightlight
