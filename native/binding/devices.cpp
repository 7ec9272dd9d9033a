#include <atomic>

#include "binding/call.h"

namespace weft::binding {
namespace {

constexpr int kMaxThreads = 1024;

Napi::Object wrap_device(Call& call, std::unique_ptr<Context> context) {
  auto device = std::make_shared<Device>();
  device->context = std::move(context);
  return wrap_resource(call.env(), std::move(device));
}

const Export open_cpu("openCpu", [](Call& call) {
  const cpu::Isa limit = call.has("isa") ? call.choice<cpu::Isa>("isa", cpu::kIsaNames) : cpu::Isa::avx512;
  auto context = std::make_unique<cpu::Context>(call.index("threads", 1, kMaxThreads), limit);
  const std::string isa(cpu::kIsaNames[static_cast<int>(context->isa())]);
  Napi::Object holder = wrap_device(call, std::move(context));
  holder["isa"] = isa;
  return holder;
});

const Export open_cuda("openCuda", []([[maybe_unused]] Call& call) -> Napi::Value {
#ifdef WEFT_WITH_CUDA
  auto context =
      std::make_unique<cuda::Context>(call.index("ordinal"), call.index("threads", 1, kMaxThreads));
  const cuda::Card card = context->card();
  Napi::Object holder = wrap_device(call, std::move(context));
  holder["name"] = card.name;
  holder["memoryBytes"] = static_cast<double>(card.memory_bytes);
  return holder;
#else
  throw DeviceError("Weft was built without nvcc");
#endif
});

const Export watch_cancel_flag("watchCancelFlag", [](Call& call) {
  static_assert(sizeof(std::atomic<int32_t>) == sizeof(int32_t));
  Device& device = call.device();
  device.context->pool().watch_cancel_flag(nullptr);
  device.cancel_flag.Reset();
  if (!call.has("flag")) return call.undefined();
  const std::span<int32_t> flag = call.chunk<int32_t>("flag");
  require(!flag.empty(), "The cancel flag needs one element");
  device.cancel_flag = Napi::Persistent(call.get("flag").As<Napi::Object>());
  device.context->pool().watch_cancel_flag(reinterpret_cast<const std::atomic<int32_t>*>(flag.data()));
  return call.undefined();
});

const Export memory_use("memoryUse", [](Call& call) {
  Napi::Object use = Napi::Object::New(call.env());
  use["bytes"] = static_cast<double>(call.context().bytes_in_use());
  use["peakBytes"] = static_cast<double>(call.context().take_peak_bytes());
  return use;
});

}  // namespace
}  // namespace weft::binding
