#include "core/held_file.h"

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "core/crc32.h"
#include "core/errors.h"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace weft {
namespace {

// A piece is still in its cache when it is summed.
constexpr int64_t kPiece = int64_t{1} << 18;

std::mutex held_mutex;
std::map<std::string, int> held;

#ifdef _WIN32

int duplicate(int) { throw StorageError("A file cannot be held on this system"); }
void close_file(int) {}
int64_t read_at(int, std::span<uint8_t>, int64_t) { return 0; }

#else

int64_t unless_failed(int64_t result) {
  if (result < 0) throw StorageError(std::system_category().message(errno));
  return result;
}

int duplicate(int descriptor) {
  return static_cast<int>(unless_failed(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
}

void close_file(int descriptor) { close(descriptor); }

int64_t read_at(int descriptor, std::span<uint8_t> target, int64_t start) {
  int64_t bytes;
  do bytes = pread(descriptor, target.data(), target.size(), start);
  while (bytes < 0 && errno == EINTR);
  return unless_failed(bytes);
}

#endif

}  // namespace

void hold_file(const std::string& key, int descriptor) {
  const std::lock_guard lock(held_mutex);
  require(!held.contains(key), "That project holds a file already");
  held.emplace(key, duplicate(descriptor));
}

int held_file(const std::string& key) {
  const std::lock_guard lock(held_mutex);
  const auto found = held.find(key);
  return found == held.end() ? -1 : found->second;
}

void release_file(const std::string& key) {
  const std::lock_guard lock(held_mutex);
  if (const auto entry = held.extract(key)) close_file(entry.mapped());
}

uint32_t read_checked(ThreadPool& pool, int descriptor, int64_t start, std::span<uint8_t> target) {
  return crc32_in_parts(pool, std::ssize(target), [&](int64_t begin, int64_t end) {
    uint32_t sum = 0;
    for (int64_t at = begin, bytes; at < end; at += bytes) {
      bytes = read_at(descriptor, target.subspan(at, std::min(kPiece, end - at)), start + at);
      require(bytes > 0, "a part lies past the end of the file");
      sum = crc32_of(target.subspan(at, bytes), sum);
    }
    return sum;
  });
}

}  // namespace weft
