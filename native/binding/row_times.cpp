#include "core/views/row_times.h"

#include "binding/call.h"
#include "binding/pair_list.h"

namespace weft::binding {
namespace {

Array<const uint8_t> read_flags(const Call& call, const PairList& pairs) {
  return call.array<const uint8_t>("flags", pairs.from.size());
}

Decay read_decay(const Call& call) { return {call.number("now"), call.number("halfLife")}; }

const Export export_flag_rows("flagRows", [](Call& call) {
  const PairList pairs = read_pairs(call);
  return call.wrap(flag_rows(call.host().pool(), pairs,
                             call.optional_array<const uint8_t>("parts", pairs.from.size()),
                             call.index("partMask"), call.has("matrix") ? &call.csr("matrix") : nullptr));
});

const Export export_time_span("timeSpan", [](Call& call) {
  const PairList pairs = read_pairs(call);
  const TimeSpan span = time_span(call.host().pool(), pairs, read_flags(call, pairs));
  Napi::Object result = Napi::Object::New(call.env());
  result["first"] = span.first;
  result["last"] = span.last;
  return result;
});

const Export export_column_activity("columnActivity", [](Call& call) {
  const PairList pairs = read_pairs(call);
  column_activity(call.host().pool(), pairs, read_flags(call, pairs), read_decay(call),
                  call.chunk<double>("sums"));
  return call.undefined();
});

const Export export_timeline("timeline", [](Call& call) {
  const PairList pairs = read_pairs(call);
  return wrap_csr(call.env(), timeline_of(call.host().pool(), pairs, read_flags(call, pairs)));
});

const Export export_timeline_places("timelinePlaces", [](Call& call) {
  return wrap_csr(call.env(), timeline_places(call.host().pool(), call.csr("timeline")));
});

const Export export_decayed_pairs("decayedPairs", [](Call& call) {
  const PairList pairs = read_pairs(call);
  return wrap_csr(call.env(),
                  decayed_pairs(call.host().pool(), pairs, read_flags(call, pairs), read_decay(call)));
});

const Export export_stepped_entries("steppedEntries", [](Call& call) {
  return wrap_csr(call.env(), stepped_entries(call.host().pool(), call.csr("matrix"), call.csr("timeline"),
                                              call.number("ratio")));
});

}  // namespace
}  // namespace weft::binding
