#pragma once

#include <ImfForward.h>

#include "base/files.hpp"
#include "image/image.hpp"

namespace nightlight {

/// With Rec.709's chromaticities, and the notes as string attributes.
Imf::Header exr_header(Resolution resolution, Window window, const Notes& notes);

/// 32-bit float R, G and B.
void encode_exr(const Image& image, const Notes& notes, std::ofstream& stream);

/// Refuses a file that is damaged, not finite RGB, or not Rec.709. `path` names it in errors.
Image decode_exr(const std::string& bytes, const std::string& path);

/// Empty if the file cannot be read as EXR.
Notes read_exr_notes(const Path& path);

/// The most threads that compress and expand EXR files.
void set_exr_threads(int count);

}  // namespace nightlight
