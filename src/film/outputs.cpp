#include "film/outputs.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"

namespace nightlight {
namespace {

struct Format {
    void (*encode)(const Image&, const Notes&, std::ofstream&);
    Notes (*read_notes)(const Path&);
    size_t most_pixels;
};

Format format_of(const Path& path) {
    if (extension_of(path) == ".exr") return {encode_exr, read_exr_notes, std::numeric_limits<size_t>::max()};
    if (extension_of(path) == ".png") return {encode_png, read_png_notes, most_png_pixels};
    throw InputError(fmt::format("cannot write '{}': an image's name must end in .exr or .png", path.string()));
}

/// True unless the file is short work, or an earlier state of this render.
bool is_worth_keeping(Notes theirs, Notes ours) {
    const auto number = [](const std::string& text) { return parse_number<double>(text).value_or(0); };
    if (number(theirs["nightlight:seconds"]) < long_render_seconds) return false;
    return theirs["nightlight:fingerprint"] != ours["nightlight:fingerprint"] ||
           theirs["nightlight:seed"] != ours["nightlight:seed"] ||
           number(theirs["nightlight:passes"]) > number(ours["nightlight:passes"]);
}

}  // namespace

void require_safe_to_write(const Path& path, const InputFiles& inputs) {
    for (const auto& input : inputs.contents()) {
        std::error_code missing;
        if (std::filesystem::equivalent(path, inputs.path_of(input.first), missing)) {
            throw InputError(fmt::format("cannot write '{}': it is one of the scene's inputs", path.string()));
        }
    }
    require_writable(path);
}

void require_usable_output(const Path& path, const Checkpoint& render) {
    if (render.film.window().area() > format_of(path).most_pixels) {
        throw InputError(
            fmt::format("cannot write '{}': the picture is too large for that format; use .exr", path.string()));
    }
    require_safe_to_write(path, render.inputs);
}

void write_output(const Path& path, const Image& picture, const Checkpoint& render, const Messages& say) {
    const Format format = format_of(path);
    PendingFile pending(path, [&](std::ofstream& stream) { format.encode(picture, render.notes(), stream); });
    if (is_worth_keeping(format.read_notes(path), render.notes())) {
        say(fmt::format("'{}' was the result of another long render, and is kept as '{}'", path.string(),
                        set_aside(resolved(path), "old").string()));
    }
    pending.commit();
}

}  // namespace nightlight
