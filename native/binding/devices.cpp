#include <atomic>

#include "binding/call.h"
#include "cuda/wake.h"

namespace weft::binding {
namespace {

constexpr int kMaxThreads = 1024;

// Opens `ordinal`, and then its `partners`, which divide the threads among them.
template <class Open>
std::shared_ptr<Device> open_team(const Call& call, Open&& open) {
  std::vector<int32_t> ordinals{call.has("ordinal") ? call.index("ordinal") : 0};
  if (call.has("partners")) {
    for (const int32_t ordinal : call.chunk<const int32_t>("partners")) ordinals.push_back(ordinal);
  }
  const int threads = call.index("threads", 1, kMaxThreads);
  const size_t limit = call.has("memoryLimit") ? call.integer("memoryLimit", 1, kMaxCount) : kUnlimited;
  auto device = std::make_shared<Device>();
  for (const int32_t ordinal : ordinals) {
    std::unique_ptr<Context> context =
        open(ordinal, device->context ? std::max(threads / static_cast<int>(ordinals.size()), 1) : threads);
    context->set_limit(limit, static_cast<int>(std::count(ordinals.begin(), ordinals.end(), ordinal)));
    if (device->context)
      device->context->add_partner(std::move(context));
    else
      device->context = std::move(context);
  }
  const std::vector<Context*> team = device->context->team();
  for (Context* reader : team) {
    for (Context* owner : team) {
      if (owner != reader && !call.flag("throughHost")) reader->connect(*owner);
    }
  }
  return device;
}

void watch(Context& context, const std::atomic<int32_t>* flag) {
  for (Context* member : context.team()) member->pool().watch_cancel_flag(flag);
}

const Export open_cpu("openCpu", [](Call& call) {
  const cpu::Isa limit = call.has("isa") ? call.choice<cpu::Isa>("isa", cpu::kIsaNames) : cpu::Isa::avx512;
  const auto device =
      open_team(call, [&](int, int threads) { return std::make_unique<cpu::Context>(threads, limit); });
  Napi::Object holder = wrap_resource(call.env(), device);
  holder["isa"] =
      std::string(cpu::kIsaNames[static_cast<int>(static_cast<cpu::Context&>(*device->context).isa())]);
  return holder;
});

const Export open_cuda("openCuda", []([[maybe_unused]] Call& call) -> Napi::Value {
#ifdef WEFT_WITH_CUDA
  const auto device = open_team(
      call, [](int ordinal, int threads) { return std::make_unique<cuda::Context>(ordinal, threads); });
  const cuda::Card card = static_cast<cuda::Context&>(*device->context).card();
  Napi::Object holder = wrap_resource(call.env(), device);
  holder["name"] = card.name;
  holder["memoryBytes"] = static_cast<double>(card.memory_bytes);
  return holder;
#else
  throw DeviceError("Weft was built without nvcc");
#endif
});

// On one of Node's own threads, which the process waits for before it ends.
const Export wake_cuda("wakeCuda", [](Call& call) {
#ifdef WEFT_WITH_CUDA
  struct Waker : Napi::AsyncWorker {
    Waker(Napi::Env js_env, int card) : AsyncWorker(js_env), ordinal(card) {}
    void Execute() override { cuda::wake(ordinal); }
    int ordinal;
  };
  // It deletes itself when it is done.
  (new Waker(call.env(), call.index("ordinal", -1)))->Queue();
#endif
  return call.undefined();
});

const Export list_cards("listCards", [](Call& call) {
  Napi::Array list = Napi::Array::New(call.env());
#ifdef WEFT_WITH_CUDA
  for (const cuda::Card& card : cuda::list_cards()) {
    Napi::Object item = Napi::Object::New(call.env());
    item["name"] = card.name;
    item["memoryBytes"] = static_cast<double>(card.memory_bytes);
    list[list.Length()] = item;
  }
#endif
  return list;
});

const Export watch_cancel_flag("watchCancelFlag", [](Call& call) {
  static_assert(sizeof(std::atomic<int32_t>) == sizeof(int32_t));
  Device& device = call.device();
  watch(*device.context, nullptr);
  device.cancel_flag.Reset();
  if (!call.has("flag")) return call.undefined();
  const std::span<int32_t> flag = call.chunk<int32_t>("flag");
  require(!flag.empty(), "The cancel flag needs one element");
  device.cancel_flag = Napi::Persistent(call.get("flag").As<Napi::Object>());
  watch(*device.context, reinterpret_cast<const std::atomic<int32_t>*>(flag.data()));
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
