#pragma once

#include "base/files.hpp"

namespace nightlight {

/// Keeps other programs and threads from writing a file. It is a record lock on `FILE.lock`, which NFS
/// honours and the kernel drops when the process dies.
class FileLock {
public:
    /// Throws an InputError if another holds the lock.
    explicit FileLock(const Path& guarded);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    bool is_still_linked() const;

    Path path_;
    int descriptor_ = -1;
};

}  // namespace nightlight
