#pragma once

#include <cstdint>
#include <string>

namespace nightlight {

std::string host_name();

/// How many more bytes this process can use: the least that the machine, its control groups and its
/// address-space limit allow.
uint64_t available_memory();

/// 48 random bits: few enough to type, and for any JSON reader to hold.
uint64_t random_seed();

}  // namespace nightlight
