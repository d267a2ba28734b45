#include <set>

#include "support/jobs.hpp"
#include "support/rendering.hpp"
#include "transport/pass.hpp"

namespace nightlight::test {
namespace {

Statistics merge(Job& job, const std::vector<std::string>& names, const std::string& output = "all") {
    std::vector<Path> inputs;
    inputs.reserve(names.size());
    for (const std::string& name : names) inputs.push_back(job.folder / (name + ".acc"));
    return merge_checkpoints(inputs, job.folder / (output + ".acc"), job.messages());
}

}  // namespace

TEST_CASE("a pass set counts each pass once, in whatever order ranges are added") {
    RandomStream random(1);
    for (int trial = 0; trial < 200; ++trial) {
        PassSet passes;
        std::set<std::pair<uint64_t, uint64_t>> truth;
        for (int i = 0; i < 8; ++i) {
            const auto below = [&](float limit) { return static_cast<uint64_t>(random.next() * limit); };
            const uint64_t seed = below(2), first = below(40), end = first + 1 + below(10);
            passes.add({{seed}, first, end});
            for (uint64_t pass = first; pass < end; ++pass) truth.insert({seed, pass});
        }
        CHECK(passes.size() == truth.size());
    }
}

TEST_CASE("merging weighs renders by their work") {
    Job job;
    job.render_to("fast", 96);
    job.picture.seed = 8;
    job.render_to("slow", 32);
    const Checkpoint fast = job.open("fast"), slow = job.open("slow");
    const Statistics merged = merge(job, {"slow", "fast"});
    CHECK(merged.passes == 128);
    CHECK(merged.counters.rays == fast.record.counters.rays + slow.record.counters.rays);
    const double share = fast.film.total_weight() / (fast.film.total_weight() + slow.film.total_weight());
    CHECK(share == within(0.15, 0.75));
    constexpr size_t pixel = 200;
    CHECK(job.open("all").film.mean(pixel).y ==
          within(1e-6, std::lerp(slow.film.mean(pixel).y, fast.film.mean(pixel).y, share)));
}

TEST_CASE("merging skips an input that another contains, and refuses other pictures") {
    Job job;
    job.render_to("early", 4);
    job.render_to("late", 9);
    CHECK(merge(job, {"early", "late", "late"}).passes == 9);
    CHECK(mentions(job.said, "skipping '" + (job.folder / "early.acc").string()));
    CHECK(std::ranges::equal(job.open("all").film.sums(), job.open("late").film.sums()));

    job.edit_scene();
    job.render_to("other", 4);
    check_refused([&] { merge(job, {"late", "other"}); }, {"different pictures", "'stone.pbrt' differs"});

    job.age("other");
    merge(job, {"late"}, "other");
    CHECK(job.open("other.old-1").record.seconds == 3600);
}

TEST_CASE("a copy goes on with a new stream and merges with its original, and the result resumes") {
    Job job;
    job.render_to("home", 10);
    std::filesystem::copy(job.folder / "home.acc", job.folder / "away.acc");
    std::filesystem::copy(job.folder / "home.acc", job.folder / "abroad.acc");
    job.rewrite("abroad", [&](Checkpoint& checkpoint) {
        checkpoint.record.home = {"another-host", job.folder / "abroad.acc"};
    });
    for (const char* name : {"home", "away", "abroad"}) job.resume_to(name, 16);
    CHECK(compare(job.folder / "home.exr", job.folder / "away.exr").error > 0);
    CHECK(merge(job, {"home", "away", "abroad"}).passes == 10 + 3 * 6);

    CHECK(job.resume_to("all", 32).statistics.passes == 32);
    job.resume_to("home", 20);
    CHECK(merge(job, {"all", "home"}).passes == 36);
}

TEST_CASE("shards take every Nth radius of one schedule, and each sample of one sequence once") {
    const Scene scene(describe(R"(WorldBegin LightSource "point")"));
    std::set<std::pair<size_t, uint64_t>> samples;
    for (uint32_t shard = 0; shard < 3; ++shard) {
        for (uint64_t pass = 0; pass < 16; ++pass) {
            Conditions part, whole;
            part.draw(scene, {.seed = 1, .shard = shard, .shard_count = 3}, pass, 1);
            whole.draw(scene, {.seed = 1}, 3 * pass + shard, 1);
            CHECK(part.radius_pixels == whole.radius_pixels);
            CHECK(part.sample_index < 24);
            samples.insert({part.half, part.sample_index});
        }
    }
    CHECK(samples.size() == 48);
}

}  // namespace nightlight::test
