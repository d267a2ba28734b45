#pragma once

#include "formats/pbrt/context.hpp"

namespace nightlight::pbrt {

/// What a spectrum stands for, which decides how an RGB value is upsampled.
enum class SpectrumUse { reflectance, unbounded, emission };

/// pbrt's built-in metals, glasses and illuminants.
const std::map<std::string, Curve>& named_spectra();

/// From a parameter of type `rgb`, `blackbody` or `spectrum`. An emission has pbrt's scale: a
/// luminance of 1, or for RGB the colour's own.
Curve read_spectrum(const Parameter& parameter, SpectrumUse use, Context& context);

}  // namespace nightlight::pbrt
