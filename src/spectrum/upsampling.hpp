#pragma once

#include "spectrum/colour.hpp"
#include "spectrum/spectrum.hpp"

/// Smooth spectra for RGB colours: a sigmoid of a parabola (Jakob and Hanika 2019).
namespace nightlight {

/// Lies in [0, 1], and has the given colour under D65. Parts of `colour` must lie in [0, 1].
Curve reflectance_from_rgb(Rgb colour);

/// For colours of any size: twice the largest part, times a reflectance.
Curve unbounded_from_rgb(Rgb colour);

/// A light of the given colour: an unbounded spectrum times D65.
Curve emission_from_rgb(Rgb colour);

/// `unbounded_from_rgb` for the pixels of an image, interpolated from a table of fits.
class RgbUpsampler {
public:
    /// The table is fitted on first use.
    static const RgbUpsampler& instance();

    Spectrum unbounded(Rgb colour, const Spectrum& nm) const;

private:
    RgbUpsampler();

    std::vector<Vec3> parabolas_;
};

}  // namespace nightlight
