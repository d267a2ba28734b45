#pragma once

#include <hwy/highway.h>

namespace nightlight {

/// Highway's operations for the instruction set that this build targets.
namespace simd = hwy::HWY_NAMESPACE;

}  // namespace nightlight
