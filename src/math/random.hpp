#pragma once

#include <array>
#include <cstdint>

#include "math/vector.hpp"

namespace nightlight {

/// The finaliser of SplitMix64 (Steele et al. 2014).
constexpr uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

inline constexpr uint64_t golden_ratio_bits = 0x9e3779b97f4a7c15;

/// A new key for each different list of numbers.
template <class... Numbers>
constexpr uint64_t derive_key(uint64_t key, Numbers... numbers) {
    ((key = mix_bits(key + golden_ratio_bits * (static_cast<uint64_t>(numbers) + 1))), ...);
    return key;
}

/// Independent uniform numbers in [0, 1), for choices that gain nothing from stratification.
class RandomStream {
public:
    explicit RandomStream(uint64_t key) : state_(key) {}

    float next() { return static_cast<float>(mix_bits(state_ += golden_ratio_bits) >> 40) * 0x1p-24F; }
    Vec2 next_pair() { return {next(), next()}; }

private:
    uint64_t state_;
};

/// The random numbers of one step of a path: four points of the unit square.
using SampleBlock = std::array<Vec2, 4>;

/// One point of an endless-dimensional sequence. Each pair of dimensions is an Owen-scrambled Sobol
/// sequence with its own shuffle of the index (Burley 2020), so pairs are stratified in themselves
/// and independent of each other.
class SobolSampler {
public:
    /// Any aligned run of 2^k indices with one key is stratified.
    SobolSampler(uint64_t key, uint64_t index)
        : key_(derive_key(key, index >> 32)), index_(static_cast<uint32_t>(index)) {}

    SampleBlock next_block() {
        if (step_ % 2 == 0) refill();
        return blocks_[step_++ % 2];
    }

private:
    void refill();

    alignas(64) std::array<SampleBlock, 2> blocks_;
    uint64_t key_;
    uint32_t index_;
    uint32_t step_ = 0;
};

}  // namespace nightlight
