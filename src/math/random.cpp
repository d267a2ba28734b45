#include "math/random.hpp"

#include <cstring>

#include "math/simd.hpp"

namespace nightlight {
namespace {

constexpr size_t dimensions = 16;
constexpr simd::CappedTag<uint32_t, dimensions> words;
using Words = simd::Vec<decltype(words)>;

Words all(uint32_t value) { return simd::Set(words, value); }

template <int Shift>
Words swap_groups(Words bits, uint32_t mask) {
    return (simd::ShiftRight<Shift>(bits) & all(mask)) | simd::ShiftLeft<Shift>(bits & all(mask));
}

Words reverse_bits(Words bits) {
    bits = swap_groups<1>(bits, 0x55555555);
    bits = swap_groups<2>(bits, 0x33333333);
    bits = swap_groups<4>(bits, 0x0f0f0f0f);
    return simd::RotateRight<16>(swap_groups<8>(bits, 0x00ff00ff));
}

/// The constants are Wellons's "lowbias32".
Words hash(Words bits) {
    bits = (bits ^ simd::ShiftRight<16>(bits)) * all(0x7feb352d);
    bits = (bits ^ simd::ShiftRight<15>(bits)) * all(0x846ca68b);
    return bits ^ simd::ShiftRight<16>(bits);
}

/// Flips each bit by a hash of the bits below it: Owen scrambling, on reversed bits. After Laine and
/// Karras 2011, with Vegdahl's constants.
Words scramble(Words bits, Words seed) {
    bits = (bits ^ (bits * all(0x3d20adea))) + seed;
    bits = bits * (simd::ShiftRight<16>(seed) | all(1));
    bits = bits ^ (bits * all(0x05526c56));
    return bits ^ (bits * all(0x53a22864));
}

/// The generator matrix of Sobol's second dimension is Pascal's triangle modulo 2.
Words second_dimension(Words index) {
    index = index ^ (simd::ShiftRight<1>(index) & all(0x55555555));
    index = index ^ (simd::ShiftRight<2>(index) & all(0x33333333));
    index = index ^ (simd::ShiftRight<4>(index) & all(0x0f0f0f0f));
    index = index ^ (simd::ShiftRight<8>(index) & all(0x00ff00ff));
    return index ^ simd::ShiftRight<16>(index);
}

}  // namespace

void SobolSampler::refill() {
    const simd::RebindToSigned<decltype(words)> integers;
    const simd::RebindToFloat<decltype(words)> floats;
    const uint64_t key = key_ + golden_ratio_bits * step_;
    alignas(64) std::array<float, dimensions> numbers;
    for (uint32_t first = 0; first < dimensions; first += simd::MaxLanes(words)) {
        const Words dimension = simd::Iota(words, first);
        const Words shuffle_seed = hash(all(static_cast<uint32_t>(key)) + simd::ShiftRight<1>(dimension));
        const Words digit_seed = hash(all(static_cast<uint32_t>(key >> 32)) + dimension);
        const Words index = reverse_bits(scramble(reverse_bits(all(index_)), shuffle_seed));
        const Words digits = simd::IfThenElse(simd::TestBit(dimension, all(1)), second_dimension(index), index);
        const Words top = simd::ShiftRight<8>(reverse_bits(scramble(digits, digit_seed)));
        simd::Store(simd::ConvertTo(floats, simd::BitCast(integers, top)) * simd::Set(floats, 0x1p-24F), floats,
                    &numbers[first]);
    }
    std::memcpy(static_cast<void*>(blocks_.data()), numbers.data(), sizeof blocks_);
}

}  // namespace nightlight
