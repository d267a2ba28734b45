#include "render/stop_rules.hpp"

#include <cstdlib>
#include <utility>

#include "cli/values.hpp"
#include "support/jobs.hpp"

namespace nightlight::test {

using Clock = std::chrono::system_clock;

TEST_CASE("each rule ends the render within a pass of being met") {
    constexpr uint64_t backstop = 1'000'000;
    Job job;
    job.render_to("probe", 100);
    job.run.stop.noise = job.open("probe").film.noise();
    const Statistics quiet = job.render_to("quiet", backstop).statistics;
    CHECK(quiet.passes <= 100);
    CHECK(quiet.noise <= job.run.stop.noise);
    const auto wanted = std::exchange(job.run.stop.noise, std::nullopt);
    CHECK(job.render_to("one-less", quiet.passes - 1).statistics.noise > wanted);

    // These two are met by the end of the first pass.
    job.run.stop = {.seconds = 1e-9, .until = {}, .passes = {}, .noise = {}};
    CHECK(job.render_to("quiet", backstop).statistics.passes == quiet.passes + 1);
    job.run.stop = {.seconds = {}, .until = Clock::now(), .passes = {}, .noise = {}};
    CHECK(job.render_to("late", backstop).statistics.passes == 1);
}

TEST_CASE("a rule that is already met writes the images and ends") {
    Job job;
    job.render_to("night", 8);
    std::filesystem::remove(job.folder / "night.exr");
    const Outcome outcome = job.render_to("night", 4);
    CHECK(outcome.stop_rule_met);
    CHECK(outcome.statistics.passes == 8);
    CHECK(std::filesystem::exists(job.folder / "night.exr"));
}

TEST_CASE("the time left is that of the nearest rule") {
    const Statistics render{100, 50, {}, 0.02};
    const RunTotals run{10, 0, 5};
    CHECK(!seconds_left({}, render, run));
    CHECK(seconds_left({60, {}, 400, {}}, render, run) == 55);
    CHECK(seconds_left({600, {}, 400, {}}, render, run) == 150);
    CHECK(seconds_left({{}, {}, {}, 0.01}, render, run).value_or(0) == within(0.25, 150));
}

TEST_CASE("values are read as people type them") {
    using namespace cli;
    for (const char* text : {"5400", "90m", "1.5h", "1h30m", "1h 30min", " 1.5 Hours ", "5400s"}) {
        CHECK(parse_duration(text) == 5400);
    }
    for (const char* text : {"512M", "512MB", "0.5g", "512 MiB"}) CHECK(parse_size(text) == 512 << 20);
    CHECK(parse_fraction("1%") == parse_fraction(".01"));
    CHECK(parse_count("010", 0, 99) == 10);
    CHECK(parse_resolution("1920X1080") == Resolution{1920, 1080});
    CHECK(parse_crop("1, 2, 3, 4") == Window{1, 2, 3, 4});
    CHECK(parse_shard("16/16").index == parse_shard("0/16").index);
    for (const char* text : {"", "1h30", "-5s", "soon", "1e999"}) {
        check_refused([&] { parse_duration(text); }, {"is not a time"});
    }
    check_refused([] { parse_size("512"); }, {"such as 512M"});
    check_refused([] { parse_fraction("1"); }, {"such as 1%"});
    check_refused([] { parse_count("-1", 0, 99); }, {"whole number"});
    check_refused([] { parse_shard("17/16"); }, {"17/16"});
}

TEST_CASE("--until means the next time that the clock shows it, even across a change of the clocks") {
    using namespace std::chrono_literals;
    ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    ::tzset();
    const Clock::time_point evening = cli::parse_moment("2030-03-30 22:00", {});
    CHECK(cli::parse_moment("23:15", evening) - evening == 75min);
    CHECK(cli::parse_moment("7:30", evening) - evening == 8h + 30min);
    CHECK(cli::parse_moment("2030-03-31T07:30", evening) == cli::parse_moment("07:30", evening));
    CHECK(cli::format_moment(evening) == "2030-03-30 22:00:00 CET");
    check_refused([&] { cli::parse_moment("25:00", evening); }, {"such as 07:30"});
    check_refused([&] { cli::parse_moment("2030-02-30 07:30", evening); }, {"a date that exists"});
    ::unsetenv("TZ");
    ::tzset();
}

}  // namespace nightlight::test
