// Node is not instrumented, and the thread sanitizer would take its copies for races. So it is told to ignore
// all that the C library reads and writes, and the linker sends the addon's own copies here to be reported.
#ifdef __SANITIZE_THREAD__
#include <cstddef>

extern "C" {

void __tsan_read_range(void* address, long bytes);
void __tsan_write_range(void* address, long bytes);
void* __real_memmove(void* target, const void* source, size_t bytes);
void* __real_memset(void* target, int value, size_t bytes);

void* __wrap_memmove(void* target, const void* source, size_t bytes) {
  __tsan_read_range(const_cast<void*>(source), static_cast<long>(bytes));
  __tsan_write_range(target, static_cast<long>(bytes));
  return __real_memmove(target, source, bytes);
}

void* __wrap_memcpy(void* target, const void* source, size_t bytes) {
  return __wrap_memmove(target, source, bytes);
}

void* __wrap_memset(void* target, int value, size_t bytes) {
  __tsan_write_range(target, static_cast<long>(bytes));
  return __real_memset(target, value, bytes);
}

}  // extern "C"
#endif
