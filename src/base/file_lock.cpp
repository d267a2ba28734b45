#include "base/file_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "base/stopwatch.hpp"
#include "nightlight/error.hpp"

namespace nightlight {

FileLock::FileLock(std::filesystem::path file, const std::filesystem::path& guarded, double wait_seconds)
    : file_(std::move(file)) {
    const auto fail = [&](std::string_view action, const std::string& cause) {
        throw InputError(fmt::format("cannot {} '{}': {}", action, guarded.string(), cause));
    };
    // The last holder removes the file, so one that was opened just before that guards nothing.
    for (const Stopwatch waited;;) {
        descriptor_ = ::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor_ < 0) fail("write", std::generic_category().message(errno));
        struct flock whole_file {};
        whole_file.l_type = F_WRLCK;
        const int error = ::fcntl(descriptor_, F_OFD_SETLK, &whole_file) == 0 ? 0 : errno;
        if (error == 0 && is_still_linked()) return;
        ::close(descriptor_);
        if (error == 0) continue;
        if (error != EAGAIN && error != EACCES) fail("lock", std::generic_category().message(error));
        if (waited.seconds() >= wait_seconds) {
            fail("write", "another render is using it; stop that, or choose another name");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

FileLock::~FileLock() {
    if (is_still_linked()) ::unlink(file_.c_str());
    ::close(descriptor_);
}

bool FileLock::is_still_linked() const {
    struct stat held {};
    struct stat named {};
    return ::fstat(descriptor_, &held) == 0 && ::stat(file_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace nightlight
