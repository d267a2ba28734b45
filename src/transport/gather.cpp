#include "transport/gather.hpp"

#include <utility>

#include "math/sampling.hpp"
#include "transport/surroundings.hpp"

namespace nightlight {
namespace {

constexpr simd::ScalableTag<float> floats;
constexpr simd::RebindToSigned<decltype(floats)> integers;
constexpr uint32_t width = simd::MaxLanes(floats);
using Floats = simd::Vec<decltype(floats)>;

Floats all(float value) { return simd::Set(floats, value); }
Floats dot(Vec3 a, Floats x, Floats y, Floats z) { return all(a.x) * x + all(a.y) * y + all(a.z) * z; }

/// Weighs a hit by its squared distance in radii, so that even light sums to zero and curved light
/// to the gather's blur.
template <class T>
T blur_probe(T distance_squared, T six, T two) {
    return six * distance_squared - two;
}

/// Sums the hits of a gather. A vector of hits at a time is tested and weighed, with no branch; those
/// that count are listed, and then their spectra are added.
class Kernel {
public:
    Kernel(const HitBuffer& hits, const GatherQuery& query, RandomStream& random)
        : hits_(hits), query_(query), random_(random) {}

    template <bool IsDiffuse>
    void run(const HitGrid& grid) {
        grid.for_each_range(query_.point.position, query_.radius, [&](uint32_t first, uint32_t end) {
            const uint32_t last = hits_.first_in_cell(end);
            for (uint32_t position = hits_.first_in_cell(first); position < last; position += width) {
                list_vector<IsDiffuse>(position, last - position);
                if (listed_ >= list_size) add_listed<IsDiffuse>();
            }
        });
        add_listed<IsDiffuse>();
    }

    Spectrum energy = 0;
    /// Sums over hits of their scalar parts: plain, squared, and times the blur probe.
    float total = 0, total_squared = 0, total_blur = 0;
    /// One hit, chosen by its part.
    uint32_t chosen = 0;
    uint32_t count = 0;

private:
    static constexpr uint32_t list_size = 256;
    template <class T>
    using List = std::array<T, list_size + 2 * width>;

    template <bool IsDiffuse>
    void list_vector(uint32_t position, uint32_t remaining) {
        const HitBuffer::Columns& columns = hits_.columns();
        const auto load = [&](const Storage<float>& column) { return simd::LoadU(floats, &column[position]); };
        const Vec3 centre = query_.point.position, normal = query_.surface.near_normal();
        const Floats distance_squared =
            (square(load(columns.x) - all(centre.x)) + square(load(columns.y) - all(centre.y)) +
             square(load(columns.z) - all(centre.z))) *
            all(1 / square(query_.radius));
        auto counts = simd::And(simd::FirstN(floats, std::min(remaining, width)), distance_squared < all(1));

        const auto tag = simd::LoadU(integers, &columns.tag[position]);
        const auto top_field = [](auto bits) {
            return simd::ConvertTo(floats, simd::ShiftRight<32 - HitTag::normal_bits>(bits));
        };
        const auto has = [&](int32_t flag) {
            return simd::RebindMask(floats, simd::TestBit(tag, simd::Set(integers, flag)));
        };
        Floats alignment = dot(normal, top_field(tag), top_field(simd::ShiftLeft<HitTag::normal_bits>(tag)),
                               top_field(simd::ShiftLeft<2 * HitTag::normal_bits>(tag)));
        // A hit on the back of a thin wall is as near as one on its front, so compare normals too.
        if (!IsDiffuse && !query_.surface.is_opaque()) alignment = simd::Abs(alignment);
        counts = simd::And(counts, alignment > all(least_normal_cosine * HitTag::normal_scale));
        const auto depth = tag & simd::Set(integers, HitTag::depth_mask);
        counts = simd::And(counts, simd::RebindMask(floats, depth < simd::Set(integers, query_.most_depth + 1)));

        Floats weight = all(1) - distance_squared;
        if (query_.lanes != 0) {
            // Both halves scaled their lane up, but the lanes' probability enters a path only once.
            const float chance = query_.lanes == HitTag::only_pass_lane ? chance_of_pass_lane : chance_of_other_lane;
            counts = simd::AndNot(has(query_.lanes ^ (HitTag::only_pass_lane | HitTag::only_other_lane)), counts);
            weight = simd::IfThenElse(has(query_.lanes), weight * all(1 / (lane_count * chance)), weight);
        }

        // Hit density follows the true surface's cosine. The mean of that here and at the hit is right
        // on a plane and never near zero on a curve.
        const Floats back_x = load(columns.back_x), back_y = load(columns.back_y), back_z = load(columns.back_z);
        const Floats cos_here = dot(normal, back_x, back_y, back_z);
        Floats divisor = all(0.5F) * (simd::Abs(cos_here) + load(columns.cos_back));
        if constexpr (IsDiffuse) {
            const float side = query_.surface.local_back().z;
            const Floats pdf =
                dot(query_.surface.shading_normal() * std::copysign(1 / pi, side), back_x, back_y, back_z);
            counts = simd::And(counts, simd::Min(pdf, cos_here) > all(0));
            weight = weight * pdf;
            divisor = divisor * (all(1 + query_.splats + query_.earlier * std::abs(side) / pi) +
                                 all(query_.camera_paths) * load(columns.camera_paths) * pdf);
        }
        weight = weight / divisor;

        simd::StoreU(simd::Compress(weight, counts), floats, &weights_[listed_]);
        simd::StoreU(simd::Compress(weight * load(columns.strength), counts), floats, &parts_[listed_]);
        simd::StoreU(simd::Compress(distance_squared, counts), floats, &distances_squared_[listed_]);
        simd::StoreU(simd::Compress(simd::Iota(integers, position), simd::RebindMask(integers, counts)), integers,
                     &positions_[listed_]);
        listed_ += simd::CountTrue(floats, counts);
    }

    template <bool IsDiffuse>
    void add_listed() {
        if (listed_ == 0) return;
        Spectrum added = 0;
        for (uint32_t i = 0; i < listed_; ++i) {
            const auto position = static_cast<uint32_t>(positions_[i]);
            if constexpr (IsDiffuse) {
                added += hits_.energy(position) * weights_[i];
            } else {
                const Spectrum part = hits_.energy(position) * weights_[i] * glossy_response(hits_.hit(position));
                parts_[i] = sum(part);
                added += part;
            }
        }
        energy += added;
        tally_parts();
        count += std::exchange(listed_, 0);
    }

    Spectrum glossy_response(const Hit& hit) const {
        Scatter scatter;
        if (!query_.surface.evaluate(hit.back, scatter)) return 0;
        return scatter.value *
               (1 / (1 + query_.splats + query_.earlier * scatter.reverse_pdf +
                     (query_.camera_paths * hit.camera_paths + query_.gathers * hit.gathers) * scatter.pdf));
    }

    void tally_parts() {
        simd::StoreU(all(0), floats, &parts_[listed_]);
        simd::StoreU(all(0), floats, &distances_squared_[listed_]);
        Floats plain = all(0), blur = all(0);
        for (uint32_t i = 0; i < listed_; i += width) {
            const Floats part = simd::LoadU(floats, &parts_[i]);
            plain = plain + part;
            blur = blur + part * blur_probe(simd::LoadU(floats, &distances_squared_[i]), all(6), all(2));
        }
        const auto across = [](Floats lanes) { return simd::GetLane(simd::SumOfLanes(floats, lanes)); };
        const float added = across(plain);
        if (!(added > 0)) return;
        const float before = std::exchange(total, total + added);
        total_blur += across(blur);

        // Squares are taken relative to the total, since a scene's units may make hits tiny or huge.
        Floats squares = all(0);
        for (uint32_t i = 0; i < listed_; i += width) {
            squares = squares + square(simd::LoadU(floats, &parts_[i]) * all(1 / total));
        }
        total_squared = total_squared * square(before / total) + across(squares);

        float left = random_.next() * total;
        if (left > added) return;
        uint32_t i = 0;
        while (i + 1 < listed_ && (left -= parts_[i]) >= 0) ++i;
        chosen = static_cast<uint32_t>(positions_[i]);
    }

    const HitBuffer& hits_;
    const GatherQuery& query_;
    RandomStream& random_;
    uint32_t listed_ = 0;
    List<int32_t> positions_;
    List<float> weights_, parts_, distances_squared_;
};

/// The number of tries until a random point of the kernel lands on the surface has the mean
/// 1 / coverage (Qin et al. 2015). The misses also cancel the edge's mark on the blur estimate.
void make_up_for_edges(const Surroundings& surroundings, RandomStream& random, Gathered& result) {
    constexpr int most_tries = 16;
    int tries = 1;
    for (; tries < most_tries; ++tries) {
        const float distance_squared = 1 - std::sqrt(random.next());
        if (surroundings.covers(sample_disc({distance_squared, random.next()}))) break;
        result.blur_share += blur_probe(distance_squared, 6.0F, 2.0F);
    }
    result.radiance *= static_cast<float>(tries);
    result.blur_share /= static_cast<float>(tries);
}

}  // namespace

[[gnu::noinline, gnu::flatten]] bool gather(const Pass& pass, const HitBuffer& hits, const GatherQuery& query,
                                            RandomStream& random, Work& work, Gathered& result) {
    Kernel kernel(hits, query, random);
    if (const Diffuse* diffuse = query.surface.diffuse()) {
        kernel.run<true>(pass.grid);
        kernel.energy *= diffuse->reflectance;
    } else {
        kernel.run<false>(pass.grid);
    }
    ++work.gathers;
    work.gathered_hits += kernel.count;
    if (!(kernel.total > 0)) return false;

    // One hit answers for all: it is hidden as often as the hidden ones weigh.
    const Hit& chosen = hits.hit(kernel.chosen);
    const Surroundings surroundings(pass.scene.geometry(), query, work);
    if (!surroundings.reaches(chosen.position)) return false;

    result = {kernel.energy * (2 / (pi * square(query.radius))), kernel.total_squared, kernel.total_blur / kernel.total,
              chosen.emission_cell};
    make_up_for_edges(surroundings, random, result);
    return true;
}

}  // namespace nightlight
