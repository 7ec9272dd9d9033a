#include "binding/tables.h"
#include "core/ops/edge_score.h"

namespace weft::binding {
namespace {

// From `lines` vectors to `results`, for each problem.
Pool read_pool(const Call& call, const char* table, int64_t width, int64_t lines, int64_t results) {
  Pool request;
  request.batch = batch_of(call);
  request.width = width;
  request.table = floats(call, table, cells(request.batch, lines, width));
  request.weights = optional_floats(call, "weights", cells(request.batch, call.csr("matrix").entries()));
  request.result = output_of(call, cells(request.batch, results, width), {request.table, request.weights});
  return request;
}

Napi::Value reduce(const Call& call, const char* table, int64_t width, bool gathers) {
  const Csr& matrix = call.csr("matrix");
  Pool request = read_pool(call, table, width, gathers ? matrix.columns : matrix.entries(), matrix.rows);
  request.reduction = call.choice<Reduction>("reduction", kReductionNames);
  request.positions =
      call.optional_array<int32_t>("positions", cells(request.batch, matrix.rows, width)).data();
  if (request.weights && request.reduction != Reduction::sum) Call::refuse("weights", "go only with a sum");
  if (request.positions && !request.picks()) Call::refuse("positions", "go only with a min or a max");
  call.on_device([&](auto& context) { pool(context, matrix, request, gathers); });
  return call.undefined();
}

const Export export_reduce("segmentReduce", [](Call& call) { return reduce(call, "values", 1, false); });

const Export export_pool("pool",
                         [](Call& call) { return reduce(call, "table", call.index("width", 1), true); });

const Export export_spread("spread", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  Pool request = read_pool(call, "table", call.index("width", 1), matrix.rows, matrix.columns);
  request.winners =
      call.optional_array<const int32_t>("winners", cells(request.batch, matrix.rows, request.width)).data();
  call.on_device([&](auto& context) { spread(context, matrix, request); });
  return call.undefined();
});

const Export export_ids("segmentIds", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  return run_step(call, matrix, EntryRow{call.array<int32_t>("result", matrix.entries()).data()});
});

const Export export_broadcast("segmentBroadcast", [](Call& call) {
  constexpr std::string_view kNames[] = {"add",    "subtract",          "multiply",
                                         "divide", "squaredDifference", "copy"};
  constexpr Operation kOperations[] = {Operation::add,    Operation::subtract,           Operation::multiply,
                                       Operation::divide, Operation::squared_difference, Operation::replace};
  const Csr& matrix = call.csr("matrix");
  const Operation operation = kOperations[call.choice<int>("combine", kNames)];
  const int64_t batch = batch_of(call), size = cells(batch, matrix.entries());
  const float* values = operation == Operation::replace ? nullptr : floats(call, "values", size);
  const float* segment_values = floats(call, "segmentValues", cells(batch, matrix.rows));
  return run_step(call, matrix,
                  Broadcast{operation, batch, matrix.rows, matrix.entries(), values, segment_values,
                            output_of(call, size, {segment_values})});
});

const Export export_score("edgeScore", [](Call& call) {
  constexpr std::string_view kScores[] = {"dot", "squaredDistance"};
  const Csr& matrix = call.csr("matrix");
  const int64_t batch = batch_of(call), width = call.index("width", 1);
  const float* rows = floats(call, "rowTable", cells(batch, matrix.rows, width));
  const float* columns = floats(call, "columnTable", cells(batch, matrix.columns, width));
  const EdgeScore request{pieces_view(call.context(), matrix),
                          batch,
                          width,
                          rows,
                          columns,
                          call.choice<int>("score", kScores) == 1,
                          number_or(call, "scale", 1),
                          output_of(call, cells(batch, matrix.entries()), {rows, columns})};
  call.on_device([&](auto& context) { edge_score(context, request); });
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
