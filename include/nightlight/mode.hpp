#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace nightlight {

/// Which techniques of the one integrator are switched on.
enum class Mode {
    /// All of them, each weighted by how well it finds a path.
    photon,
    /// Gathering alone, as in WinOSi.
    hits,
    /// Path tracing alone: unbiased.
    path,
};

inline constexpr std::array<std::string_view, 3> mode_names{"photon", "hits", "path"};

inline std::string_view name_of(Mode mode) { return mode_names.at(static_cast<size_t>(mode)); }

inline std::optional<Mode> mode_named(std::string_view name) {
    for (size_t i = 0; i < mode_names.size(); ++i) {
        if (mode_names[i] == name) return static_cast<Mode>(i);
    }
    return std::nullopt;
}

}  // namespace nightlight
