#include "film/pass_set.hpp"

#include <algorithm>

namespace nightlight {

void PassSet::add(const PassRange& range) {
    PassRange joined = range;
    std::erase_if(ranges_, [&](const PassRange& other) {
        if (other.stream != range.stream || other.end < range.first || other.first > range.end) return false;
        joined.first = std::min(joined.first, other.first);
        joined.end = std::max(joined.end, other.end);
        return true;
    });
    ranges_.insert(std::ranges::upper_bound(ranges_, joined), joined);
}

void PassSet::add(const PassSet& other) {
    for (const PassRange& range : other.ranges_) add(range);
}

uint64_t PassSet::size() const {
    uint64_t total = 0;
    for (const PassRange& range : ranges_) total += range.end - range.first;
    return total;
}

bool PassSet::contains(const PassSet& other) const {
    PassSet both = *this;
    both.add(other);
    return both.size() == size();
}

}  // namespace nightlight
