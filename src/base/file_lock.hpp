#pragma once

#include <filesystem>

namespace nightlight {

/// A record lock, which NFS honours and the kernel drops when the process dies. It keeps out other
/// programs and other threads alike.
class FileLock {
public:
    /// Creates `file` if need be, and removes it at the end unless it has been renamed. Throws an
    /// InputError about `guarded` if that fails, or if another holds the lock for all of the wait.
    FileLock(std::filesystem::path file, const std::filesystem::path& guarded, double wait_seconds);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    const std::filesystem::path& file() const { return file_; }

private:
    bool is_still_linked() const;

    std::filesystem::path file_;
    int descriptor_ = -1;
};

}  // namespace nightlight
