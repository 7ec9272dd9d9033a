#include "core/host_memory.h"

#include <cerrno>
#include <cstring>
#include <new>
#include <system_error>

#include "core/block_cache.h"
#include "core/errors.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace weft {
namespace {

// A sanitizer knows the bounds and the lifetime of a heap block, but not of mapped or recycled pages.
#ifdef WEFT_SANITIZED
constexpr size_t kLargestHeapBlock = size_t{1} << 30;
#else
constexpr size_t kLargestHeapBlock = size_t{1} << 18;
#endif
constexpr std::align_val_t kAlignment{64};

[[noreturn]] void fail_on_file(const std::string& path, int code) {
  throw StorageError("Cannot use " + path + ": " + std::system_category().message(code));
}

[[noreturn]] void fail_on_short_file(const std::string& path) {
  throw InputError(path + " is shorter than its header says");
}

#ifdef _WIN32

Memory allocate_pages(size_t bytes) {
  void* data = VirtualAlloc(nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  return data ? Memory(data, [](void* pages) { VirtualFree(pages, 0, MEM_RELEASE); }) : nullptr;
}

#else

Memory own_mapping(void* data, size_t bytes) {
  return Memory(data, [bytes](void* pages) { munmap(pages, bytes); });
}

void ask_for_large_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
}

Memory allocate_pages(size_t bytes) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  ask_for_large_pages(data, bytes);
  return own_mapping(data, bytes);
}

struct Descriptor {
  int value;
  ~Descriptor() {
    if (value >= 0) close(value);
  }
};

int reserve_blocks(int file, size_t bytes) {
#ifdef __APPLE__
  fstore_t request{F_ALLOCATEALL, F_PEOFPOSMODE, 0, static_cast<off_t>(bytes), 0};
  if (fcntl(file, F_PREALLOCATE, &request) != 0 && errno == ENOSPC) return errno;
  return ftruncate(file, static_cast<off_t>(bytes)) == 0 ? 0 : errno;
#else
  return posix_fallocate(file, 0, static_cast<off_t>(bytes));
#endif
}

#endif

}  // namespace

Memory allocate_host(size_t bytes) {
  if (bytes <= kLargestHeapBlock) {
    void* data = std::memset(::operator new(bytes, kAlignment), 0, bytes);
    return Memory(data, [](void* block) { ::operator delete(block, kAlignment); });
  }
  Memory memory =
      bytes <= kLargestCachedBlock ? recycled_block(bytes, allocate_pages) : allocate_pages(bytes);
  if (!memory) throw OutOfMemory("Not enough memory for " + std::to_string(bytes >> 20) + " MB more");
  return memory;
}

#ifdef _WIN32

Memory map_file(const std::string& path, size_t bytes, bool writable) {
  using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
  const std::filesystem::path name(std::u8string(path.begin(), path.end()));
  HANDLE opened = CreateFileW(name.c_str(), GENERIC_READ | (writable ? GENERIC_WRITE : 0),
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail_on_file(path, GetLastError());
  const Handle file(opened, CloseHandle);
  if (!writable && std::filesystem::file_size(name) < bytes) fail_on_short_file(path);
  const Handle mapping(
      CreateFileMappingW(file.get(), nullptr, writable ? PAGE_READWRITE : PAGE_READONLY,
                         static_cast<DWORD>(bytes >> 32), static_cast<DWORD>(bytes), nullptr),
      CloseHandle);
  if (!mapping) fail_on_file(path, GetLastError());
  void* data = MapViewOfFile(mapping.get(), writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, bytes);
  if (!data) fail_on_file(path, GetLastError());
  return Memory(data, [](void* view) { UnmapViewOfFile(view); });
}

#else

Memory map_file(const std::string& path, size_t bytes, bool writable) {
  const Descriptor file{open(path.c_str(), (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC)};
  struct stat status;
  if (file.value < 0 || fstat(file.value, &status) != 0) fail_on_file(path, errno);
  if (writable) {
    if (const int code = reserve_blocks(file.value, bytes)) fail_on_file(path, code);
  } else if (static_cast<size_t>(status.st_size) < bytes) {
    fail_on_short_file(path);
  }
  void* data = mmap(nullptr, bytes, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, file.value, 0);
  if (data == MAP_FAILED) fail_on_file(path, errno);
  // Threads that fill a file's small pages wait for each other, and sixteen are slower than one.
  if (writable) ask_for_large_pages(data, bytes);
  return own_mapping(data, bytes);
}

#endif

}  // namespace weft
