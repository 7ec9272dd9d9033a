// The host steps of PageRank, label propagation and the vertex measures.
#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/views/harmonic.h"
#include "core/views/vertex_measures.h"
#include "core/views/walks.h"

namespace weft::binding {
namespace {

WalkSystem read_system(const Call& call) {
  return {call.csr("graph"), call.chunk<double>("rowScales"), call.chunk<double>("columnScales")};
}

Napi::Value measure(const Call& call, void (*fill)(ThreadPool&, const Csr&, std::span<int32_t>)) {
  fill(call.host().pool(), call.csr("graph"), call.chunk<int32_t>("result"));
  return call.undefined();
}

const Export arcs("arcMatrix", [](Call& call) {
  return wrap_csr(call.env(),
                  arc_matrix(call.host().pool(), read_untimed_pairs(call), call.flag("bothWays"),
                             call.flag("loops"), call.flag("least") ? MergeRule::least : MergeRule::sum));
});

const Export totals("addColumnTotals", [](Call& call) {
  add_column_totals(call.host().pool(), call.csr("graph"), call.chunk<double>("result"));
  return call.undefined();
});

const Export matrix("walkMatrix", [](Call& call) {
  return wrap_csr(call.env(), walk_matrix(call.host().pool(), read_system(call)));
});

const Export residual("addWalkResidual", [](Call& call) {
  add_walk_residual(call.host().pool(), read_system(call), call.index("width", 1), call.chunk<double>("x"),
                    call.chunk<double>("result"));
  return call.undefined();
});

const Export harmonic("solveHarmonic", [](Call& call) {
  const int64_t steps =
      solve_harmonic(call.host().pool(), read_system(call), call.index("width", 1), call.chunk<double>("x"),
                     call.number("tolerance"), call.index("mostSteps"));
  return Napi::Number::New(call.env(), static_cast<double>(steps));
});

const Export components("connectedComponents",
                        [](Call& call) { return measure(call, connected_components); });
const Export strong("strongComponents", [](Call& call) { return measure(call, strong_components); });
const Export cores("coreNumbers", [](Call& call) { return measure(call, core_numbers); });

}  // namespace
}  // namespace weft::binding
