#include "formats/ply/ply.hpp"

#include <fmt/format.h>

#include <bitset>
#include <map>

#include "formats/ply/reader.hpp"

namespace nightlight {
namespace {

using ply::Element;
using ply::Property;
using ply::Reader;

enum Field { x, y, z, nx, ny, nz, u, v, unused, field_count };

Field field_of(const Property& property) {
    static const std::map<std::string, Field> fields{
        {"x", x}, {"y", y}, {"z", z}, {"nx", nx},       {"ny", ny},       {"nz", nz},       {"u", u},
        {"v", v}, {"s", u}, {"t", v}, {"texture_u", u}, {"texture_v", v}, {"texture_s", u}, {"texture_t", v}};
    const auto found = fields.find(property.name);
    return found == fields.end() || property.is_list ? unused : found->second;
}

void read_vertices(Reader& reader, const Element& element, Mesh& mesh) {
    std::vector<Field> fields;
    std::bitset<field_count> has;
    for (const Property& property : element.properties) has.set(fields.emplace_back(field_of(property)));
    if (!has[x] || !has[y] || !has[z]) reader.fail("has vertices without x, y and z");
    const bool has_normals = has[nx] && has[ny] && has[nz], has_uvs = has[u] && has[v];

    mesh.positions.reserve(element.count + 1);
    mesh.normals.reserve(has_normals ? element.count : 0);
    mesh.uvs.reserve(has_uvs ? element.count : 0);
    for (size_t vertex = 0; vertex < element.count; ++vertex) {
        std::array<float, field_count> values{};
        for (size_t i = 0; i < fields.size(); ++i) {
            if (fields[i] == unused) {
                reader.skip(element.properties[i]);
            } else {
                values[fields[i]] = static_cast<float>(reader.next(element.properties[i].type));
            }
        }
        if (!is_finite(mesh.positions.emplace_back(Vec3{values[x], values[y], values[z]}))) {
            reader.fail(fmt::format("has a position that is not a finite number, in vertex {}", vertex));
        }
        if (has_normals) mesh.normals.push_back({values[nx], values[ny], values[nz]});
        if (has_uvs) mesh.uvs.push_back({values[u], values[v]});
    }
}

void read_polygon(Reader& reader, const Property& list, size_t vertex_count, Mesh& mesh) {
    std::array<uint32_t, 3> corners{};
    const size_t count = reader.next_count(list);
    for (size_t corner = 0; corner < count; ++corner) {
        const double index = reader.next(list.type);
        if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
            reader.fail(fmt::format("has a face that uses vertex {}, but only {} vertices", index, vertex_count));
        }
        corners[std::min(corner, size_t{2})] = static_cast<uint32_t>(index);
        if (corner < 2) continue;
        mesh.triangles.push_back(corners);
        corners[1] = corners[2];
    }
}

void read_other(Reader& reader, const Element& element, size_t vertex_count, Mesh& mesh) {
    const auto corners = std::ranges::find_if(element.properties, [&](const Property& property) {
        return element.name == "face" && property.is_list &&
               (property.name == "vertex_indices" || property.name == "vertex_index");
    });
    if (corners != element.properties.end()) mesh.triangles.reserve(element.count);
    for (size_t item = 0; item < element.count; ++item) {
        for (auto property = element.properties.begin(); property != element.properties.end(); ++property) {
            if (property == corners) {
                read_polygon(reader, *property, vertex_count, mesh);
            } else {
                reader.skip(*property);
            }
        }
    }
}

}  // namespace

Mesh decode_ply(const std::string& bytes, const std::string& path) {
    Reader reader(bytes, path);
    const std::vector<Element>& elements = reader.elements();
    if (std::ranges::count(elements, "vertex", &Element::name) != 1) reader.fail("needs exactly one list of vertices");
    const size_t vertex_count = std::ranges::find(elements, "vertex", &Element::name)->count;
    if (vertex_count > std::numeric_limits<uint32_t>::max()) reader.fail("has more vertices than the limit of 2^32");

    Mesh mesh;
    for (const Element& element : elements) {
        if (element.properties.empty()) continue;
        // Checked before any memory is reserved: every value takes at least a byte.
        if (element.count > reader.bytes_left() / element.properties.size()) reader.fail_truncated();
        if (element.name == "vertex") {
            read_vertices(reader, element, mesh);
        } else {
            read_other(reader, element, vertex_count, mesh);
        }
    }
    if (mesh.positions.empty() || mesh.triangles.empty()) reader.fail("has no faces");
    reader.finish();
    return mesh;
}

}  // namespace nightlight
