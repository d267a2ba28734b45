#include "base/file_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "nightlight/error.hpp"

namespace nightlight {

FileLock::FileLock(const Path& guarded) : path_(resolved(guarded) += ".lock") {
    // The last holder removes the file, so one that was opened just before that guards nothing.
    while (true) {
        descriptor_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor_ < 0) {
            throw InputError(
                fmt::format("cannot write '{}': {}", guarded.string(), std::generic_category().message(errno)));
        }
        struct flock whole_file {};
        whole_file.l_type = F_WRLCK;
        const int error = ::fcntl(descriptor_, F_OFD_SETLK, &whole_file) == 0 ? 0 : errno;
        if (error == 0 && is_still_linked()) return;
        ::close(descriptor_);
        if (error == EAGAIN || error == EACCES) {
            throw InputError(
                fmt::format("another render is using '{}'; stop it, or choose another name", guarded.string()));
        }
        if (error != 0)
            throw InputError(
                fmt::format("cannot lock '{}': {}", path_.string(), std::generic_category().message(error)));
    }
}

FileLock::~FileLock() {
    if (is_still_linked()) ::unlink(path_.c_str());
    ::close(descriptor_);
}

bool FileLock::is_still_linked() const {
    struct stat held {};
    struct stat named {};
    return ::fstat(descriptor_, &held) == 0 && ::stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace nightlight
