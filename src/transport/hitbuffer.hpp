#pragma once

#include "spectrum/colour.hpp"
#include "spectrum/spectrum.hpp"
#include "transport/hit_grid.hpp"
#include "transport/keyed_slots.hpp"

namespace nightlight {

/// A hit's normal, depth and lanes in one word, so that the gather kernel tests them with one load.
struct HitTag {
    static constexpr int normal_bits = 6, depth_bits = 12;
    static constexpr float normal_scale = (1 << (normal_bits - 1)) - 1;
    static constexpr int32_t depth_mask = (1 << depth_bits) - 1;
    /// Set if dispersion left the path with only the pass's lane, or only another one.
    static constexpr int32_t only_pass_lane = 1 << depth_bits, only_other_lane = 2 << depth_bits;

    static int32_t pack(Vec3 normal, int depth, int32_t lanes) {
        const auto field = [](float part, int shift) {
            const auto steps = static_cast<uint32_t>(static_cast<int32_t>(std::nearbyint(part * normal_scale)));
            return static_cast<int32_t>((steps << (32 - normal_bits)) >> shift);
        };
        return field(normal.x, 0) | field(normal.y, normal_bits) | field(normal.z, 2 * normal_bits) | lanes | depth;
    }
};

/// Where a light path met a surface that is not smooth. Its energy is stored apart.
struct Hit {
    Vec3 position;
    /// Toward the vertex that the light came from, and the true surface's cosine that way.
    Vec3 back;
    float cos_back;
    /// The sum of the energy's lanes.
    float strength;
    /// The light path's sums for the weights; see weights.hpp.
    float camera_paths, gathers;
    int32_t tag;
    /// The cell of the emission guide that sent the path.
    uint32_t emission_cell;
};

/// Light that a light path sent straight to the lens.
struct Splat {
    Vec2 raster;
    Rgb colour;
    uint32_t emission_cell;
};

/// What a chunk of light paths left, before it goes into the hitbuffer.
struct HitChunk {
    std::vector<Hit> hits;
    std::vector<Spectrum> energies;
    std::vector<Splat> splats;
};

/// The hits and splats of one pass, in memory of a fixed size.
class HitBuffer {
public:
    /// The sorted hits, a field to an array, with room to read a whole vector past the end.
    struct Columns {
        Storage<float> x, y, z, back_x, back_y, back_z, cos_back, strength, camera_paths;
        Storage<int32_t> tag;
    };

    explicit HitBuffer(size_t budget_bytes);
    static size_t capacity_for(size_t budget_bytes);

    size_t capacity() const { return hit_slots_.capacity(); }
    size_t size() const { return hit_slots_.size(); }
    /// Hits or splats offered over the room for them. Above 1, the light pass has to be redone.
    double load() const;

    void clear(size_t chunk_count);
    /// Safe to call from many threads. Splats are keyed by their row, counted from `first_row`.
    void store(size_t chunk_number, const HitChunk& chunk, const HitGrid& grid, float first_row);
    void sort(const HitGrid& grid, int row_count);

    const Columns& columns() const { return columns_; }
    uint32_t first_in_cell(uint32_t key) const { return hit_slots_.first_with(key); }
    const Hit& hit(uint32_t position) const { return hits_[hit_slots_.slot_at(position)]; }
    const Spectrum& energy(uint32_t position) const { return energies_[hit_slots_.slot_at(position)]; }

    uint32_t first_in_row(uint32_t row) const { return splat_slots_.first_with(row); }
    const Splat& splat(uint32_t position) const { return splats_[splat_slots_.slot_at(position)]; }

private:
    KeyedSlots hit_slots_, splat_slots_;
    Storage<Hit> hits_;
    Storage<Spectrum> energies_;
    Storage<Splat> splats_;
    Columns columns_;
};

}  // namespace nightlight
