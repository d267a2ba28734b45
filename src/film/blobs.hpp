#pragma once

#include <map>
#include <string>

namespace nightlight {

/// Bytes by name: what a render has learned. A name ends in the version of its layout.
using Blobs = std::map<std::string, std::string>;

}  // namespace nightlight
