#include "image/png.hpp"

#include <stb_image_write.h>
#include <zlib.h>

#include <fstream>

#include "base/parallel.hpp"
#include "nightlight/error.hpp"

namespace nightlight {
namespace {

/// The signature and the IHDR chunk.
constexpr std::streamsize header_size = 33;
constexpr std::string_view text_type = "tEXt";

std::string big_endian(size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string text_chunk(const std::string& name, const std::string& text) {
    const std::string body = std::string(text_type) + name + '\0' + text;
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    return big_endian(body.size() - text_type.size()) + body + big_endian(checksum);
}

}  // namespace

void encode_png(const Image& image, const Notes& notes, std::ofstream& stream) {
    std::vector<std::array<uint8_t, 3>> pixels(image.pixels.size());
    parallel_for_each_index(pixels.size(), [&](size_t i) {
        const auto level = [](float linear) { return static_cast<uint8_t>(std::lrint(255 * encode_srgb(linear))); };
        pixels[i] = {level(image.pixels[i].x), level(image.pixels[i].y), level(image.pixels[i].z)};
    });
    std::string file;
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), static_cast<size_t>(count));
    };
    if (stbi_write_png_to_func(append, &file, image.window.width(), image.window.height(), 3, pixels.data(), 0) == 0) {
        throw Error("there is not enough memory to encode it");
    }
    stream.write(file.data(), header_size);
    for (const auto& [name, text] : notes) stream << text_chunk(name, text);
    stream << std::string_view(file).substr(header_size);
}

Notes read_png_notes(const Path& path) {
    Notes notes;
    std::ifstream file(path, std::ios::binary);
    file.seekg(header_size);
    // Our notes are short, so the top two bytes of a chunk's length are zero.
    for (std::string head(8, '\0');
         file.read(head.data(), 8) && head.ends_with(text_type) && head[0] == 0 && head[1] == 0;) {
        std::string body(size_t{static_cast<uint8_t>(head[2])} * 256 + static_cast<uint8_t>(head[3]), '\0');
        file.read(body.data(), std::ssize(body)).ignore(4);
        notes[body.substr(0, body.find('\0'))] = body.substr(body.find('\0') + 1);
    }
    return notes;
}

}  // namespace nightlight
