// The file of an open project, which every thread reads arrays from. It is read and never mapped, so that a
// program which cuts or rewrites it causes an error and not a signal. Windows holds no file: it could not be
// replaced meanwhile.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/thread_pool.h"

namespace weft {

// Keeps a copy of the descriptor for the whole process, since Node closes a worker's own when that ends.
void hold_file(const std::string& key, int descriptor);
// -1 when there is none.
int held_file(const std::string& key);
void release_file(const std::string& key);

// Fills `target` from the file, and returns its CRC-32.
uint32_t read_checked(ThreadPool& pool, int descriptor, int64_t start, std::span<uint8_t> target);

}  // namespace weft
