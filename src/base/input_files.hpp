#pragma once

#include <map>
#include <string>

#include "base/files.hpp"

namespace nightlight {

/// The files of a scene, exactly as they were loaded. Every front end reads through this, so a
/// checkpoint can hold them all, and the scene can be loaded again when the originals are gone.
class InputFiles {
public:
    /// Bytes by name. A name is relative to the scene's folder, unless the scene gave it absolute.
    using Contents = std::map<std::string, std::string>;

    /// Reads from the disk, on first use.
    explicit InputFiles(Path scene) : scene_(std::move(scene)) {}
    /// Reads from `copies` where they have the name.
    InputFiles(Path scene, Contents copies) : scene_(std::move(scene)), contents_(std::move(copies)) {}

    const Path& scene() const { return scene_; }
    const Contents& contents() const { return contents_; }
    Path path_of(const std::string& name) const { return scene_.parent_path() / name; }

    /// The reference stays valid as long as this object does.
    const std::string& read(const std::string& name) {
        auto found = contents_.find(name);
        if (found == contents_.end()) found = contents_.emplace(name, read_file(path_of(name))).first;
        return found->second;
    }
    const std::string& read_scene() { return read(scene_.filename().string()); }

private:
    Path scene_;
    Contents contents_;
};

}  // namespace nightlight
