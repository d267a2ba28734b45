#include "image/exr.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <fmt/format.h>

#include <fstream>

#include "nightlight/error.hpp"

namespace nightlight {
namespace {

constexpr std::array<const char*, 3> channel_names{"R", "G", "B"};
constexpr size_t most_pixels_read = size_t{1} << 29;

Imath::Box2i box_of(Window window) { return {{window.x0, window.y0}, {window.x1 - 1, window.y1 - 1}}; }

Imf::FrameBuffer frame_buffer_of(const Image& image) {
    Imf::FrameBuffer buffer;
    const Rgb& first = image.pixels[0];
    const std::array parts{&first.x, &first.y, &first.z};
    for (size_t i = 0; i < parts.size(); ++i) {
        buffer.insert(channel_names[i], Imf::Slice::Make(Imf::FLOAT, parts[i], box_of(image.window), sizeof(Rgb)));
    }
    return buffer;
}

bool is_rec709(const Imf::Header& header) {
    if (!Imf::hasChromaticities(header)) return true;
    const Imf::Chromaticities given = Imf::chromaticities(header), wanted;
    constexpr float tolerance = 2e-3F;
    return given.red.equalWithAbsError(wanted.red, tolerance) &&
           given.green.equalWithAbsError(wanted.green, tolerance) &&
           given.blue.equalWithAbsError(wanted.blue, tolerance) &&
           given.white.equalWithAbsError(wanted.white, tolerance);
}

Image read_pixels(Imf::InputFile& file) {
    const Imf::Header& header = file.header();
    for (const char* name : channel_names) {
        if (header.channels().findChannel(name) == nullptr) throw Error(fmt::format("it has no channel {}", name));
    }
    if (!is_rec709(header)) throw Error("its chromaticities are not Rec.709's, and no others are supported");
    const Imath::Box2i data = header.dataWindow();
    const Imath::V2i size = header.displayWindow().size();
    Image image{{size.x + 1, size.y + 1}, {data.min.x, data.min.y, data.max.x + 1, data.max.y + 1}, {}};
    if (image.window.area() > most_pixels_read) {
        throw Error(fmt::format("it has more than {} pixels", most_pixels_read));
    }
    image.pixels.resize(image.window.area());
    file.setFrameBuffer(frame_buffer_of(image));
    file.readPixels(data.min.y, data.max.y);
    if (!std::ranges::all_of(image.pixels, [](Rgb pixel) { return is_finite(pixel); })) {
        throw Error("it has pixels that are infinite or not a number");
    }
    return image;
}

}  // namespace

Imf::Header exr_header(Resolution resolution, Window window, const Notes& notes) {
    Imf::Header header(box_of({0, 0, resolution.width, resolution.height}), box_of(window));
    Imf::addChromaticities(header, Imf::Chromaticities());
    for (const auto& [name, text] : notes) header.insert(name, Imf::StringAttribute(text));
    return header;
}

void encode_exr(const Image& image, const Notes& notes, std::ofstream& stream) {
    Imf::Header header = exr_header(image.resolution, image.window, notes);
    for (const char* name : channel_names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::StdOFStream output(stream, "image");
    Imf::OutputFile file(output, header);
    file.setFrameBuffer(frame_buffer_of(image));
    file.writePixels(image.window.height());
}

Image decode_exr(const std::string& bytes, const std::string& path) {
    try {
        Imf::StdISStream input;
        input.str(bytes);
        Imf::InputFile file(input);
        return read_pixels(file);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("cannot read '{}' as an EXR image: {}", path, error.what()));
    }
}

Notes read_exr_notes(const Path& path) {
    try {
        const Imf::InputFile file(path.c_str());
        Notes notes;
        for (auto item = file.header().begin(); item != file.header().end(); ++item) {
            if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&item.attribute())) {
                notes[item.name()] = text->value();
            }
        }
        return notes;
    } catch (const std::exception&) {
        return {};
    }
}

// With no pool, the calling thread does the work.
void set_exr_threads(int count) { Imf::setGlobalThreadCount(count > 1 ? count : 0); }

}  // namespace nightlight
