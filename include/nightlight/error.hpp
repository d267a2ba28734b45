#pragma once

#include <stdexcept>

namespace nightlight {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The cause lies in what the user gave: a scene, a file or a setting.
class InputError : public Error {
public:
    using Error::Error;
};

}  // namespace nightlight
