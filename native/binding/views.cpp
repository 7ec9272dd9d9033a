// Host work on a dataset's rows.
#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/generate/workloads.h"
#include "core/views/group_rows.h"

namespace weft::binding {
namespace {

Napi::Value wrap_pairs(const Call& call, const PairList& pairs) {
  Napi::Object result = Napi::Object::New(call.env());
  result["rows"] = static_cast<double>(pairs.rows);
  result["columns"] = static_cast<double>(pairs.columns);
  result["from"] = call.wrap(pairs.from);
  result["to"] = call.wrap(pairs.to);
  if (pairs.values) result["values"] = call.wrap(pairs.values);
  return result;
}

RatingsShape read_shape(const Call& call) {
  return {call.index("users", 1), call.index("items", 1), call.integer("ratings", 1, kMaxCount)};
}

uint64_t read_seed(const Call& call) { return call.integer("seed", 0, kMaxCount); }

const Export group("groupRows", [](Call& call) {
  const PairList pairs = read_untimed_pairs(call);
  PartChoice chosen{call.optional_array<const uint8_t>("parts", pairs.from.size())};
  if (chosen.parts) chosen.part = static_cast<uint8_t>(call.integer("part", 0, UINT8_MAX));
  return wrap_csr(
      call.env(),
      group_rows(call.host().pool(), pairs, call.choice<MergeRule>("merge", kMergeRuleNames), chosen,
                 [&] { return call.optional_array<const double>("times", pairs.from.size()); }));
});

const Export look_up("valuesAt", [](Call& call) {
  return call.wrap(values_at(call.host().pool(), call.csr("matrix"), read_ends(call)));
});

const Export simplify("simpleGraph", [](Call& call) {
  const PairList pairs = read_ends(call);
  require(pairs.rows == pairs.columns, "A graph's edges must join vertices of one set");
  SimpleGraph graph = simple_graph(call.host().pool(), pairs);
  Napi::Object result = Napi::Object::New(call.env());
  result["adjacency"] = wrap_csr(call.env(), std::move(graph.adjacency));
  result["selfLoops"] = static_cast<double>(graph.self_loops);
  return result;
});

const Export generate_netflix_shaped("generateNetflixShaped", [](Call& call) {
  return wrap_pairs(call, netflix_shaped(call.host().pool(), read_shape(call), read_seed(call)));
});

const Export generate_power_law("generatePowerLaw", [](Call& call) {
  return wrap_pairs(call, power_law(call.host().pool(), read_shape(call), read_seed(call)));
});

const Export generate_rmat("generateRmat", [](Call& call) {
  return wrap_pairs(call, rmat(call.host().pool(), call.index("scale", 1, 30), read_seed(call)));
});

const Export generate_planted("generatePlanted", [](Call& call) {
  return wrap_pairs(call, planted_graph(call.host().pool(), call.index("scale", 1, 30), read_seed(call)));
});

const Export generate_uniform("generateUniform", [](Call& call) {
  return wrap_pairs(call, uniform_graph(call.host().pool(), call.index("scale", 1, 30), read_seed(call)));
});

}  // namespace
}  // namespace weft::binding
