// Working within a device's memory, and on several: electron/common/backend/scale-ops.ts describes these.
#include "binding/call.h"
#include "binding/host_csr.h"
#include "core/scale/blocked_matrix.h"
#include "core/scale/placed_csr.h"
#include "core/scale/team_graph.h"

namespace weft::binding {
namespace {

int64_t read_reserve(const Call& call) {
  return call.has("reserveBytes") ? call.integer("reserveBytes", 0, kMaxCount) : 0;
}

// A list with an object for each device.
template <class Describe>
Napi::Value describe_team(const Call& call, Describe&& describe) {
  Napi::Array list = Napi::Array::New(call.env());
  for (Context* member : call.context().team()) {
    Napi::Object item = Napi::Object::New(call.env());
    member->begin_operation();
    describe(item, *member, list.Length());
    list[list.Length()] = item;
  }
  call.context().begin_operation();
  return list;
}

const Export measure_room("measureRoom", [](Call& call) {
  return describe_team(call, [](Napi::Object& item, Context& member, uint32_t) {
    item["capacityBytes"] = static_cast<double>(member.measure_capacity());
    item["spareBytes"] = static_cast<double>(member.spare_bytes());
  });
});

const Export take_peaks("takePeaks", [](Call& call) {
  return describe_team(call, [](Napi::Object& item, Context& member, uint32_t) {
    item["bytes"] = static_cast<double>(member.take_peak_bytes());
    item["reservedBytes"] = static_cast<double>(member.take_reserved_peak_bytes());
  });
});

const Export block_csr("blockCsr", [](Call& call) {
  scale::Team team(call.context());
  const auto matrix = std::make_shared<scale::BlockedMatrix>(team, read_host_csr(call.nested("matrix")),
                                                             call.integer("keepBytes", 0, kMaxCount),
                                                             call.integer("blockBytes", 1, kMaxCount));
  Napi::Object result = wrap_resource(call.env(), matrix);
  result["shards"] = describe_team(call, [&](Napi::Object& item, Context&, uint32_t member) {
    const auto& [rows, blocks] = matrix->shards()[member];
    const auto& offsets = matrix->host().offsets;
    item["rows"] = static_cast<double>(rows.end - rows.begin);
    item["entries"] = static_cast<double>(offsets[rows.end] - offsets[rows.begin]);
    item["streamedBlocks"] = static_cast<double>(
        std::count_if(blocks.begin(), blocks.end(), [](const auto& block) { return !block.kept; }));
  });
  return result;
});

const Export place_csr("placeCsr", [](Call& call) {
  Csr placed = scale::place_csr(call.context(), read_host_csr(call.nested("matrix")), read_reserve(call));
  const bool remote = scale::is_remote(placed);
  Napi::Object result = wrap_csr(call.env(), std::move(placed));
  result["remote"] = remote;
  return result;
});

const Export place_array("placeArray", [](Call& call) {
  Context& context = call.context();
  const Buffer& source = *call.resource<Buffer>("source", kHost);
  const Array<const std::byte> bytes(source.memory,
                                     source.length * static_cast<int64_t>(size_of(source.dtype)));
  const bool fits = scale::fits_with_room(context, read_reserve(call) + bytes.size());
  return wrap_buffer(call.env(), context.place(), source.dtype, source.length,
                     (fits ? context.share(bytes) : context.pin(bytes)).memory(), false);
});

const Export allocate_anywhere("allocateAnywhere", [](Call& call) {
  Context& context = call.context();
  const DType dtype = call.choice<DType>("dtype", kDTypeNames);
  const int64_t length = call.integer("length", 0, kMaxCount);
  const size_t bytes = static_cast<size_t>(length) * size_of(dtype);
  bool fits = true;
  for (const Context* member : context.team())
    fits &= scale::fits_with_room(*member, read_reserve(call) + static_cast<int64_t>(bytes));
  const Memory memory = fits ? context.allocate_bytes(bytes) : context.allocate_pinned(bytes);
  if (!fits)
    std::memset(memory.get(), 0, bytes);
  else if (context.place() != kHost)
    context.zero_bytes(memory.get(), bytes);
  const Napi::Object result = wrap_buffer(call.env(), context.place(), dtype, length, memory, true);
  static_cast<Buffer&>(**resource_slot(result)).pinned = !fits;
  return result;
});

}  // namespace
}  // namespace weft::binding
