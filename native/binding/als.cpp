#include "core/ops/als.h"

#include "binding/tables.h"
#include "core/scale/blocked_als.h"

namespace weft::binding {
namespace {

constexpr int kMaxListLength = 1000;
constexpr int kMaxSolverSteps = 1000;
constexpr int64_t kMaxListed = int64_t{1} << 26;

int read_factors(const Call& call) { return call.index("factors", 0, kMaxFactors); }

template <class T>
Side<T> read_side(const Call& side, int64_t rows, int factors) {
  return {side.array<T>("factors", rows * factors).data(), side.optional_array<T>("biases", rows).data()};
}

Model read_model(const Call& call) {
  const Call fields = call.nested("model"), users = fields.nested("users"), items = fields.nested("items");
  Model model{read_factors(fields),
              users.index("rows", 1),
              items.index("rows", 1),
              {},
              {},
              static_cast<float>(fields.number("mean"))};
  model.users = read_side<const float>(users, model.user_count, model.factors);
  model.items = read_side<const float>(items, model.item_count, model.factors);
  require(!model.users.biases == !model.items.biases, "Both sides have biases, or neither does");
  return model;
}

// A matrix that is whole on the device, or else in blocks.
struct Matrix {
  const scale::BlockedMatrix* blocked;
  const Csr& whole;
};

Matrix read_matrix(const Call& call, const char* name) {
  const auto* blocked = dynamic_cast<const scale::BlockedMatrix*>(call.resource<Resource>(name).get());
  return {blocked, blocked ? blocked->host() : call.csr(name)};
}

void share_arrays(scale::TeamArrays& arrays, const Call& fields, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (fields.has(name)) arrays.add(fields.resource<Buffer>(name));
  }
}

Precision solve_in_blocks(const Call& call, scale::Team& team, scale::TeamArrays& arrays,
                          const scale::BlockedMatrix& matrix, const SolveRows& problem) {
  require(problem.begin == 0 && problem.end == matrix.host().rows, "A matrix in blocks is solved whole");
  return scale::solve_blocks(team, arrays, matrix, problem, [&](double fraction) {
    const Napi::HandleScope scope(call.env());
    if (call.get("onProgress").IsFunction())
      call.get("onProgress").As<Napi::Function>()({call.number_value(fraction)});
  });
}

ErrorSums errors_in_blocks(const Call& call, const scale::BlockedMatrix& matrix, PredictionErrors request) {
  if (call.has("predictions")) {
    const Array<float> predictions = call.array<float>("predictions");
    const int64_t entries = matrix.host().entries();
    const int64_t first = call.has("firstEntry") ? call.integer("firstEntry", 0, entries) : 0;
    request.predictions = predictions.data();
    return scale::predict_entries(call.context(), matrix, request, first,
                                  std::min(first + predictions.size(), entries));
  }
  scale::Team team(call.context());
  scale::TeamArrays arrays(team);
  share_arrays(arrays, call, {"userMap", "itemMap"});
  for (const char* side : {"users", "items"})
    share_arrays(arrays, call.nested("model").nested(side), {"factors", "biases"});
  return scale::sum_block_errors(team, arrays, matrix, request);
}

const Export export_solve_rows("solveRows", [](Call& call) {
  const Matrix given = read_matrix(call, "matrix");
  const Csr& matrix = given.whole;
  scale::Team team(call.context());
  scale::TeamArrays arrays(team);
  // First, since asking to write to the solved side drops its copies.
  if (given.blocked) {
    share_arrays(arrays, call, {"gram"});
    for (const char* side : {"fixed", "solved"})
      share_arrays(arrays, call.nested(side), {"factors", "biases"});
  }
  const int factors = read_factors(call);
  const int32_t end = call.has("end") ? call.index("end", 0, matrix.rows) : matrix.rows;
  const SolveRows problem{
      .matrix = matrix.view(),
      .begin = call.has("begin") ? call.index("begin", 0, end) : 0,
      .end = end,
      .factors = factors,
      .fixed = read_side<const float>(call.nested("fixed"), matrix.columns, factors),
      .solved = read_side<float>(call.nested("solved"), matrix.rows, factors),
      .objective = {call.optional_array<const float>("gram", factors * factors).data(),
                    static_cast<float>(call.number("mean")), static_cast<float>(call.number("ridgePerRow")),
                    static_cast<float>(call.number("ridgePerEntry")),
                    call.has("ridgeExponent") ? static_cast<float>(call.number("ridgeExponent")) : 1,
                    call.has("biasRidge") ? static_cast<float>(call.number("biasRidge")) : -1},
      .solver = call.choice<Solver>("solver", kSolverNames),
      .cg_steps = call.index("cgSteps", 1, kMaxSolverSteps),
      .allow_float16 = call.flag("allowFloat16")};
  require(matrix.values.data(), "The matrix needs values");
  require(!problem.fixed.biases == !problem.solved.biases, "Both sides have biases, or neither does");
  require(problem.fixed.factors != problem.solved.factors, "The two sides need arrays of their own");
  require(problem.unknowns() > 0, "There is nothing to solve without factors or biases");
  require(!problem.objective.implicit() || !problem.fixed.biases, "An implicit model has no biases");
  require(problem.objective.ridge_per_row >= 0 && problem.objective.ridge_per_entry >= 0 &&
              (!call.has("biasRidge") || problem.objective.bias_ridge >= 0),
          "A ridge cannot be negative");
  require(problem.objective.ridge_exponent >= 0 && problem.objective.ridge_exponent <= 1,
          "A ridge's exponent lies between 0 and 1");
  const Precision used =
      given.blocked ? solve_in_blocks(call, team, arrays, *given.blocked, problem)
                    : call.on_device([&](auto& context) { return solve_rows(context, matrix, problem); });
  return Napi::String::New(call.env(), used == Precision::float16 ? "float16" : "float32");
});

const Export export_gram("gram", [](Call& call) {
  const int factors = call.index("factors", 1, kMaxFactors);
  const Array<const float> table = call.array<const float>("table");
  require(table.size() % factors == 0, "The table's length must be a multiple of its factors");
  const Gram product{table.data(), table.size() / factors, factors,
                     call.array<float>("result", factors * factors).data()};
  call.on_device([&](auto& context) { gram(context, product); });
  return call.undefined();
});

const Export export_prediction_errors("predictionErrors", [](Call& call) {
  const Matrix given = read_matrix(call, "matrix");
  const Csr& matrix = given.whole;
  const Model model = read_model(call);
  const PredictionErrors request{
      matrix.view(),
      model,
      read_map(call, "userMap", matrix.rows, model.user_count),
      read_map(call, "itemMap", matrix.columns, model.item_count),
      call.flag("implicit"),
      given.blocked ? nullptr : call.optional_array<float>("predictions", matrix.entries()).data()};
  const ErrorSums sums =
      given.blocked ? errors_in_blocks(call, *given.blocked, request)
                    : call.on_device([&](auto& context) { return prediction_errors(context, request); });
  Napi::Object result = Napi::Object::New(call.env());
  result["squared"] = sums.squared;
  result["absolute"] = sums.absolute;
  return result;
});

const Export export_top_items("topItems", [](Call& call) {
  TopItems request{};
  request.model = read_model(call);
  const std::span<const int32_t> users = call.chunk<int32_t>("users");
  for (const int32_t user : users)
    require(user >= 0 && user < request.model.user_count, "A user is out of range");
  request.k = call.index("k", 1, kMaxListLength);
  const scale::BlockedMatrix* blocked = nullptr;
  if (call.has("skip")) {
    const Matrix skip = read_matrix(call, "skip");
    blocked = skip.blocked;
    request.skip = skip.whole.view();
    require(request.skip.rows == request.model.user_count, "The items to skip need one row for each user");
  }
  request.allowed = call.optional_array<const uint8_t>("allowed", request.model.item_count).data();
  const int64_t size = std::ssize(users) * request.k;
  require(size <= kMaxListed, "Ask for the lists of fewer users at a time");
  const Array<int32_t> items = call.context().allocate<int32_t>(size);
  const Array<float> scores = call.context().allocate<float>(size);
  const Array<int32_t> listed = call.context().upload(users.data(), std::ssize(users));
  request.users = listed.data();
  request.count = static_cast<int32_t>(users.size());
  request.items = items.data();
  request.scores = scores.data();
  if (blocked)
    scale::top_items_skipping(call.context(), *blocked, users, request);
  else
    call.on_device([&](auto& context) { top_items(context, request); });

  auto item_list = Napi::Int32Array::New(call.env(), size);
  auto score_list = Napi::Float32Array::New(call.env(), size);
  call.context().download_bytes(item_list.Data(), items.data(), items.bytes());
  call.context().download_bytes(score_list.Data(), scores.data(), scores.bytes());
  Napi::Object result = Napi::Object::New(call.env());
  result["items"] = item_list;
  result["scores"] = score_list;
  return result;
});

}  // namespace
}  // namespace weft::binding
