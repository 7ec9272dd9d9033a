#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "cuda/context.h"
#include "cuda/launch.cuh"
#include "cuda/pinned_memory.h"

namespace weft::cuda {
namespace {

constexpr int kOldestCapability = 75;
constexpr size_t kStageBytes = size_t{16} << 20;
constexpr size_t kDirectCopyBytes = size_t{4} << 20;
// Freed memory up to this size stays in the pool, which makes scratch arrays nearly free.
constexpr uint64_t kPooledBytes = uint64_t{1} << 30;
// Left to the driver, which loads kernels late, and to the pool, which rounds up.
constexpr size_t kDriverMargin = size_t{384} << 20;

uint64_t pool_size(cudaMemPool_t pool, cudaMemPoolAttr which) {
  uint64_t bytes = 0;
  if (pool) check(cudaMemPoolGetAttribute(pool, which, &bytes));
  return bytes;
}

// WEFT_CUDA_SHARED_KB lets the tests treat a large card as a small one.
size_t most_shared_bytes() {
  const char* kilobytes = std::getenv("WEFT_CUDA_SHARED_KB");
  return kilobytes ? size_t{std::strtoul(kilobytes, nullptr, 10)} << 10 : SIZE_MAX;
}

std::string explain_missing_driver() {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "No NVIDIA driver is installed";
  return "The NVIDIA driver supports CUDA " + std::to_string(version / 1000) +
         ", and this build needs CUDA " + std::to_string(CUDART_VERSION / 1000) + ": update the driver";
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory("The GPU ran out of memory");
  throw DeviceError(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

// The limit belongs to the kernel on a card, and not to a stream. It only ever rises, or one thread could
// lower it just before another's launch.
void raise_shared_limit(const void* kernel, size_t bytes) {
  static std::mutex mutex;
  static std::map<std::pair<int, const void*>, size_t> limits;
  int ordinal = 0;
  check(cudaGetDevice(&ordinal));
  const std::lock_guard lock(mutex);
  size_t& limit = limits[{ordinal, kernel}];
  if (bytes <= limit) return;
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  if (const size_t needed = attributes.sharedSizeBytes + bytes; needed > most_shared_bytes())
    throw DeviceError("A kernel needs " + std::to_string(needed) +
                      " bytes of shared memory, over WEFT_CUDA_SHARED_KB");
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
  limit = bytes;
}

std::vector<Card> list_cards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) throw DeviceError(explain_missing_driver());
  if (status == cudaErrorNoDevice) throw DeviceError("No NVIDIA GPU was found");
  check(status);
  std::vector<Card> cards;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp found;
    check(cudaGetDeviceProperties(&found, ordinal));
    cards.push_back({found.name, found.major * 10 + found.minor, found.multiProcessorCount,
                     found.totalGlobalMem, std::min(found.sharedMemPerBlockOptin, most_shared_bytes())});
  }
  return cards;
}

// Outlives the context for as long as any of its allocations does.
struct Context::Queue {
  int ordinal = 0;
  cudaStream_t stream = nullptr;
  cudaMemPool_t pool = nullptr;

  ~Queue() {
    cudaSetDevice(ordinal);
    if (stream) cudaStreamSynchronize(stream);
    if (pool) cudaMemPoolDestroy(pool);
    if (stream) cudaStreamDestroy(stream);
  }
};

// Two pinned blocks: host threads fill or empty one while the other crosses the bus.
struct Context::Staging {
  std::byte* block[2] = {};
  cudaEvent_t done[2] = {};

  ~Staging() {
    for (int side = 0; side < 2; ++side) {
      if (done[side]) cudaEventDestroy(done[side]);
      if (block[side]) cudaFreeHost(block[side]);
    }
  }
};

Context::Context(int ordinal, int threads) : weft::Context(threads), queue_(std::make_shared<Queue>()) {
  const std::vector<Card> cards = list_cards();
  if (ordinal < 0 || ordinal >= static_cast<int>(cards.size())) {
    throw InputError("There is no GPU " + std::to_string(ordinal) + ": this machine has " +
                     std::to_string(cards.size()) + ", numbered from 0");
  }
  card_ = cards[ordinal];
  if (card_.capability < kOldestCapability)
    throw DeviceError(card_.name + " is too old: a Turing card or newer is needed");
  queue_->ordinal = ordinal;
  check(cudaSetDevice(ordinal));
  check(cudaStreamCreateWithFlags(&queue_->stream, cudaStreamNonBlocking));

  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, ordinal));
  if (!has_pools) return;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = ordinal;
  check(cudaMemPoolCreate(&queue_->pool, &properties));
}

Context::~Context() = default;

CUstream_st* Context::stream() const { return queue_->stream; }

size_t Context::free_bytes() const {
  size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  free += pool_size(queue_->pool, cudaMemPoolAttrReservedMemCurrent) -
          pool_size(queue_->pool, cudaMemPoolAttrUsedMemCurrent);
  return free - std::min(free / 2, kDriverMargin);
}

size_t Context::take_reserved_peak_bytes() {
  const uint64_t peak = pool_size(queue_->pool, cudaMemPoolAttrReservedMemHigh);
  uint64_t reset = 0;
  if (queue_->pool) check(cudaMemPoolSetAttribute(queue_->pool, cudaMemPoolAttrReservedMemHigh, &reset));
  return peak;
}

std::unique_ptr<weft::Context> Context::open_sibling(int threads) const {
  return std::make_unique<Context>(queue_->ordinal, threads);
}

bool Context::open_path(weft::Context& owner) {
  const Queue& theirs = *static_cast<Context&>(owner).queue_;
  if (theirs.ordinal == queue_->ordinal) return true;
  int possible = 0;
  check(cudaDeviceCanAccessPeer(&possible, queue_->ordinal, theirs.ordinal));
  if (!possible) return false;
  begin_operation();
  cudaMemAccessDesc access{};
  access.location.type = cudaMemLocationTypeDevice;
  access.location.id = queue_->ordinal;
  access.flags = cudaMemAccessFlagsProtReadWrite;
  const cudaError_t status = theirs.pool ? cudaMemPoolSetAccess(theirs.pool, &access, 1)
                                         : cudaDeviceEnablePeerAccess(theirs.ordinal, 0);
  cudaGetLastError();
  return status == cudaSuccess || status == cudaErrorPeerAccessAlreadyEnabled;
}

void Context::copy_from(const weft::Context& owner, void* target, const void* source, size_t bytes) {
  const int theirs = static_cast<const Context&>(owner).queue_->ordinal;
  if (bytes > 0) check(cudaMemcpyPeerAsync(target, queue_->ordinal, source, theirs, bytes, stream()));
}

// An operation that throws may leave kernels running.
Memory Context::freed_when_idle(Memory pinned) const {
  void* data = pinned.get();
  return Memory(data, [queue = queue_, owned = std::move(pinned)](void*) mutable {
    cudaStreamSynchronize(queue->stream);
    owned.reset();
  });
}

Memory Context::allocate_pinned(size_t bytes) { return freed_when_idle(allocate_locked(bytes)); }

Memory Context::pin_bytes(const Memory& host, size_t bytes) {
  return freed_when_idle(lock_in_place(host, bytes));
}

void Context::begin_operation() { check(cudaSetDevice(queue_->ordinal)); }

void Context::synchronize() {
  // The pool's threshold counts the memory in use too, so it has to move with that.
  uint64_t threshold =
      std::min<uint64_t>(bytes_in_use() + std::min<uint64_t>(kPooledBytes, card_.memory_bytes / 16), limit());
  if (queue_->pool) check(cudaMemPoolSetAttribute(queue_->pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  check(cudaStreamSynchronize(stream()));
}

Memory Context::allocate_untracked(size_t bytes) {
  void* data = nullptr;
  bytes = std::max<size_t>(bytes, 1);
  const cudaError_t status =
      queue_->pool ? cudaMallocFromPoolAsync(&data, bytes, queue_->pool, stream()) : cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory(card_.name + " has no room for " + format_bytes(bytes) + " more, with " +
                      format_bytes(bytes_in_use()) + " in use");
  }
  check(status);
  return Memory(data, [queue = queue_](void* block) {
    queue->pool ? cudaFreeAsync(block, queue->stream) : cudaFree(block);
  });
}

Context::Staging& Context::staging() {
  if (staging_) return *staging_;
  auto made = std::make_unique<Staging>();
  for (int side = 0; side < 2; ++side) {
    check(cudaMallocHost(&made->block[side], kStageBytes));
    check(cudaEventCreateWithFlags(&made->done[side], cudaEventDisableTiming));
  }
  return *(staging_ = std::move(made));
}

void Context::copy_on_host(void* target, const void* source, size_t bytes) {
  pool().for_ranges(static_cast<int64_t>(bytes), 1 << 20, [&](int64_t begin, int64_t end, int) {
    std::memcpy(static_cast<std::byte*>(target) + begin, static_cast<const std::byte*>(source) + begin,
                end - begin);
  });
}

void Context::upload_bytes(void* target, const void* host, size_t bytes) {
  if (bytes <= kDirectCopyBytes) {
    // The runtime has taken its own copy of pageable memory by the time this returns.
    if (bytes > 0) check(cudaMemcpyAsync(target, host, bytes, cudaMemcpyDefault, stream()));
    return;
  }
  Staging& stage = staging();
  for (size_t at = 0, side = 0; at < bytes; at += kStageBytes, side ^= 1) {
    const size_t size = std::min(kStageBytes, bytes - at);
    check(cudaEventSynchronize(stage.done[side]));
    copy_on_host(stage.block[side], static_cast<const std::byte*>(host) + at, size);
    check(cudaMemcpyAsync(static_cast<std::byte*>(target) + at, stage.block[side], size, cudaMemcpyDefault,
                          stream()));
    check(cudaEventRecord(stage.done[side], stream()));
  }
}

void Context::download_bytes(void* host, const void* source, size_t bytes) {
  if (bytes <= kDirectCopyBytes) {
    if (bytes > 0) check(cudaMemcpyAsync(host, source, bytes, cudaMemcpyDefault, stream()));
    return synchronize();
  }
  Staging& stage = staging();
  const auto fetch = [&](size_t at, size_t side) {
    if (at >= bytes) return;
    check(cudaMemcpyAsync(stage.block[side], static_cast<const std::byte*>(source) + at,
                          std::min(kStageBytes, bytes - at), cudaMemcpyDefault, stream()));
    check(cudaEventRecord(stage.done[side], stream()));
  };
  fetch(0, 0);
  for (size_t at = 0, side = 0; at < bytes; at += kStageBytes, side ^= 1) {
    fetch(at + kStageBytes, side ^ 1);
    check(cudaEventSynchronize(stage.done[side]));
    copy_on_host(static_cast<std::byte*>(host) + at, stage.block[side], std::min(kStageBytes, bytes - at));
  }
}

void Context::copy_bytes(void* target, const void* source, size_t bytes) {
  if (bytes > 0 && target != source)
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream()));
}

void Context::zero_bytes(void* target, size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(target, 0, bytes, stream()));
}

}  // namespace weft::cuda
