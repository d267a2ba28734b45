#pragma once

#include <compare>
#include <cstdint>

namespace nightlight {

/// Identifies an endless series of passes. Passes of different streams are different samples.
struct Stream {
    uint64_t seed = 0;
    /// Zero, until a render is resumed away from where it was saved, or after a merge.
    uint64_t branch = 0;
    /// The stream takes pass `shard`, counted from 0, of every `shard_count` in the radius schedule.
    uint32_t shard = 0, shard_count = 1;

    friend auto operator<=>(const Stream&, const Stream&) = default;
};

}  // namespace nightlight
