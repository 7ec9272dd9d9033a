// Dawn prints warnings about its own limits whenever it looks for an adapter, and has no switch for that.
#include <cstdio>
#include <mutex>

#include "binding/call.h"

namespace weft::binding {
namespace {

#ifdef __GLIBC__
// Swaps C's stream and leaves the descriptor alone, so what Node writes meanwhile is not lost.
class MutedStream {
 public:
  MutedStream() {
    // Never closed: another thread may still be writing to it.
    static FILE* const sink = std::fopen("/dev/null", "we");
    if (sink) stderr = sink;
  }
  ~MutedStream() { stderr = original_; }

 private:
  static inline std::mutex mutex_;
  const std::lock_guard<std::mutex> lock_{mutex_};
  FILE* const original_ = stderr;
};
#else
struct MutedStream {};
#endif

const Export call_quietly("callQuietly", [](Call& call) {
  if (!call.get("body").IsFunction()) Call::refuse("body", "must be a function");
  [[maybe_unused]] const MutedStream muted{};
  return call.get("body").As<Napi::Function>().Call({});
});

}  // namespace
}  // namespace weft::binding
