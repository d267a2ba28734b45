#pragma once

#include <vector>

#include "film/stream.hpp"

namespace nightlight {

/// The passes `first` <= number < `end` of a stream.
struct PassRange {
    Stream stream;
    uint64_t first = 0, end = 0;

    friend auto operator<=>(const PassRange&, const PassRange&) = default;
};

/// Which passes a checkpoint holds. A pass that is added twice counts once.
class PassSet {
public:
    void add(const PassRange& range);
    void add(const PassSet& other);

    uint64_t size() const;
    bool contains(const PassSet& other) const;
    /// In order, and neither touching nor overlapping.
    const std::vector<PassRange>& ranges() const { return ranges_; }

private:
    std::vector<PassRange> ranges_;
};

}  // namespace nightlight
