#include "transport/keyed_slots.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace nightlight {
namespace {

constexpr int bucket_bits = 8;
constexpr size_t bucket_count = 1 << bucket_bits;

}  // namespace

void KeyedSlots::reset(size_t chunk_count) {
    wanted_ = 0;
    runs_.assign(chunk_count, {0, 0});
}

std::optional<uint32_t> KeyedSlots::claim(size_t chunk, size_t count) {
    const size_t first = wanted_.fetch_add(count, std::memory_order_relaxed);
    if (first + count > capacity_) return std::nullopt;
    runs_[chunk] = {static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
    return runs_[chunk].first;
}

/// Fills `coarse_`, and returns where each bucket ends in it.
std::vector<uint32_t>::const_iterator KeyedSlots::partition_by_high_bits(int low_bits) {
    const size_t group_count = 4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    cursors_.assign(group_count * bucket_count, 0);
    const auto for_each_slot = [&](auto visit) {
        tbb::parallel_for(size_t{0}, group_count, [&](size_t group) {
            uint32_t* cursors = &cursors_[group * bucket_count];
            for (size_t run = group * runs_.size() / group_count; run < (group + 1) * runs_.size() / group_count;
                 ++run) {
                const auto [first, count] = runs_[run];
                for (uint32_t slot = first; slot < first + count; ++slot) visit(cursors[keys_[slot] >> low_bits], slot);
            }
        });
    };

    for_each_slot([](uint32_t& count, uint32_t /*slot*/) { ++count; });
    uint32_t position = 0;
    for (size_t bucket = 0; bucket < bucket_count; ++bucket) {
        for (size_t group = 0; group < group_count; ++group) {
            position += std::exchange(cursors_[group * bucket_count + bucket], position);
        }
    }
    for_each_slot([&](uint32_t& cursor, uint32_t slot) { coarse_[cursor++] = {keys_[slot], slot}; });
    return cursors_.end() - bucket_count;
}

void KeyedSlots::sort(int key_bits) {
    const int low_bits = std::max(key_bits - bucket_bits, 0);
    starts_.resize((bucket_count << low_bits) + 1);
    starts_.back() = static_cast<uint32_t>(size());
    const auto bucket_ends = partition_by_high_bits(low_bits);

    tbb::parallel_for(0, int{bucket_count}, [&](int bucket) {
        const uint32_t begin = bucket == 0 ? 0 : bucket_ends[bucket - 1], end = bucket_ends[bucket];
        const std::span own(&starts_[static_cast<size_t>(bucket) << low_bits], size_t{1} << low_bits);
        std::ranges::fill(own, 0);
        for (uint32_t i = begin; i < end; ++i) ++starts_[coarse_[i].key];
        std::inclusive_scan(own.begin(), own.end(), own.begin(), std::plus<>(), begin);
        // Filling each key's range from its end leaves the counter at its start.
        for (uint32_t i = end; i-- > begin;) order_[--starts_[coarse_[i].key]] = coarse_[i].slot;
    });
}

}  // namespace nightlight
