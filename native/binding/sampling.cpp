#include "core/ops/sampling.h"

#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/views/typed_lists.h"

namespace weft::binding {
namespace {

NodeLists read_lists(const Call& call) {
  const Csr& matrix = call.csr("matrix");
  const Array<const int32_t> nodes = call.optional_array<const int32_t>("nodes");
  const NodeLists lists{matrix.view(), call.optional_array<const int32_t>("types", matrix.entries()).data(),
                        call.has("typeCount") ? call.index("typeCount", 1) : 1, nodes.data(),
                        call.has("nodes") ? nodes.size() : matrix.rows};
  require(lists.count <= kMaxIndex / lists.type_count, "Nodes × types must be below 2^31");
  return lists;
}

void require_apart(const char* name, const void* written, const void* read) {
  if (written && written == read) Call::refuse(name, "must not also be an input");
}

const Export export_slice("sliceByType", [](Call& call) {
  const NodeLists lists = read_lists(call);
  const Slicing task{lists, call.array<int64_t>("starts", lists.ranges()).data(),
                     call.array<int32_t>("lengths", lists.ranges()).data()};
  require_apart("lengths", task.lengths, lists.nodes);
  require_apart("lengths", task.lengths, lists.types);
  call.on_device([&](auto& context) { slice_by_type(context, task); });
  return call.undefined();
});

Array<int32_t> upload_fan_outs(const Call& call, int32_t type_count) {
  const std::span<int32_t> fan_outs = call.chunk<int32_t>("fanOuts");
  if (std::ssize(fan_outs) != type_count) Call::refuse("fanOuts", "must have one element for each type");
  for (const int32_t fan_out : fan_outs) {
    if (fan_out < -1) Call::refuse("fanOuts", "must be whole numbers from 0, or −1 for every edge");
  }
  return call.context().upload(fan_outs.data(), type_count);
}

const Export export_draw("drawEdges", [](Call& call) {
  const NodeLists lists = read_lists(call);
  const Array<int32_t> fan_outs = upload_fan_outs(call, lists.type_count);
  const Array<const int64_t> left_out = call.optional_array<const int64_t>("leaveOut");
  const Draw task{lists,
                  call.array<const int64_t>("starts", lists.ranges()).data(),
                  call.array<const int32_t>("lengths", lists.ranges()).data(),
                  fan_outs.data(),
                  call.flag("replace"),
                  static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)),
                  left_out.data(),
                  left_out.size()};
  const DrawnEdges drawn = call.on_device([&](auto& context) { return draw_edges(context, task); });
  Napi::Object result = Napi::Object::New(call.env());
  result["offsets"] = call.wrap(drawn.offsets);
  result["typeOffsets"] = call.wrap(drawn.type_offsets);
  result["entries"] = call.wrap(drawn.entries);
  result["neighbours"] = call.wrap(drawn.neighbours);
  result["types"] = call.wrap(drawn.types);
  if (drawn.values) result["values"] = call.wrap(drawn.values);
  return result;
});

const Export export_relabel("relabel", [](Call& call) {
  const Array<const int32_t> known = call.array<const int32_t>("known");
  const Array<const int32_t> neighbours = call.array<const int32_t>("neighbours");
  const Relabelling task{known.data(), known.size(), neighbours.data(), neighbours.size(),
                         call.array<int32_t>("result", neighbours.size()).data()};
  require_apart("result", task.result, task.known);
  return call.wrap(call.on_device([&](auto& context) { return relabel(context, task); }));
});

const Export export_typed_lists("typedLists", [](Call& call) {
  const PairList edges = read_pairs(call);
  require(edges.rows == edges.columns, "A graph's edges must join vertices of one set");
  const auto labels = call.optional_array<const int32_t>("labels");
  const int ways = call.index("ways", kOutward, kOutward | kInward);
  TypedLists lists = typed_lists(call.host().pool(), edges, labels, ways);
  Napi::Object result = Napi::Object::New(call.env());
  if (call.flag("weighed"))
    result["weights"] = call.wrap(entry_weights(call.host().pool(), edges, labels, ways, lists));
  result["matrix"] = wrap_csr(call.env(), std::move(lists.matrix));
  result["types"] = call.wrap(lists.types);
  return result;
});

}  // namespace
}  // namespace weft::binding
