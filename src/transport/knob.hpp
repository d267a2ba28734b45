#pragma once
#include <cstdlib>
#define KNOB(name, value) ([] { static const float v = std::getenv("K_" #name) ? float(std::atof(std::getenv("K_" #name))) : float(value); return v; }())
