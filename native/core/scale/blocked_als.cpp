#include "core/scale/blocked_als.h"

#include <algorithm>

namespace weft::scale {
namespace {

template <class T>
Side<T> from_row(Side<T> side, int64_t row, int factors) {
  return {side.factors + row * factors, side.biases ? side.biases + row : nullptr};
}

template <class T>
Side<T> on_member(const TeamArrays& arrays, int member, Side<T> side) {
  return {arrays.on(member, side.factors), arrays.on(member, side.biases)};
}

void exchange_rows(TeamArrays& arrays, const BlockedMatrix& matrix, const float* table, size_t width) {
  std::vector<ByteRange> written;
  for (const BlockedMatrix::Shard& shard : matrix.shards())
    written.push_back({shard.rows.begin * width * sizeof(float), shard.rows.end * width * sizeof(float)});
  arrays.exchange(table, written);
}

ErrorSums errors_of_block(Context& context, PredictionErrors request, const Csr& block, int32_t first_row) {
  Model& model = request.model;
  request.matrix = block.view();
  if (request.user_map) {
    request.user_map += first_row;
  } else {
    if (first_row < model.user_count) model.users = from_row(model.users, first_row, model.factors);
    model.user_count = std::max(model.user_count - first_row, 0);
  }
  return on_device(context, [&](auto& device) { return prediction_errors(device, request); });
}

// The rows from the first of these ascending users to the last. Those of anyone else are left empty.
Csr rows_of(const Csr& matrix, std::span<const int32_t> users) {
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{users.back()} - users.front() + 2);
  for (const int32_t user : users) offsets[user - users.front()] = matrix.length(user);
  const Array<int32_t> indices = host_array<int32_t>(counts_to_offsets(offsets));
  for (const int32_t user : users) {
    std::copy_n(matrix.indices.data() + matrix.offsets[user], matrix.length(user),
                indices.data() + offsets[user - users.front()]);
  }
  return host_csr(matrix.columns, offsets, indices, {});
}

// How many users, from the first, ascend and have rows that fit.
size_t batch_size(const Csr& matrix, std::span<const int32_t> users, int64_t bytes) {
  size_t count = 1;
  for (int64_t entries = matrix.length(users[0]); count < users.size() && users[count] > users[count - 1];
       ++count) {
    entries += matrix.length(users[count]) + 1;
    if (4 * entries + 8 * int64_t{users[count] - users[0]} > bytes) break;
  }
  return count;
}

}  // namespace

Precision solve_blocks(Team& team, TeamArrays& arrays, const BlockedMatrix& matrix, const SolveRows& problem,
                       const OnProgress& on_progress) {
  std::atomic<bool> rounded = false;
  std::atomic<int64_t> rows_done = 0;
  ReportTimer timer;
  team.run([&](int member, Context& context) {
    SolveRows part = problem;
    part.fixed = on_member(arrays, member, problem.fixed);
    part.objective.gram = arrays.on(member, problem.objective.gram);
    matrix.for_each_block(context, member, [&](const Csr& block, int32_t first_row) {
      team.throw_if_failed();
      part.matrix = block.view();
      part.end = block.rows;
      part.solved = from_row(on_member(arrays, member, problem.solved), first_row, problem.factors);
      if (on_device(context, [&](auto& device) { return solve_rows(device, block, part); }) ==
          Precision::float16)
        rounded = true;
      const auto done = static_cast<double>(rows_done += block.rows);
      if (member == 0 && timer.due()) on_progress(done / matrix.host().rows);
    });
  });
  exchange_rows(arrays, matrix, problem.solved.factors, problem.factors);
  exchange_rows(arrays, matrix, problem.solved.biases, 1);
  return rounded ? Precision::float16 : Precision::float32;
}

ErrorSums sum_block_errors(Team& team, const TeamArrays& arrays, const BlockedMatrix& matrix,
                           const PredictionErrors& request) {
  std::vector<ErrorSums> by_member(team.size());
  team.run([&](int member, Context& context) {
    PredictionErrors own = request;
    own.model.users = on_member(arrays, member, request.model.users);
    own.model.items = on_member(arrays, member, request.model.items);
    own.user_map = arrays.on(member, request.user_map);
    own.item_map = arrays.on(member, request.item_map);
    matrix.for_each_block(context, member, [&](const Csr& block, int32_t first_row) {
      team.throw_if_failed();
      by_member[member] += errors_of_block(context, own, block, first_row);
    });
  });
  ErrorSums total;
  for (const ErrorSums& part : by_member) total += part;
  return total;
}

ErrorSums predict_entries(Context& context, const BlockedMatrix& matrix, const PredictionErrors& request,
                          int64_t first, int64_t end) {
  ErrorSums total;
  PredictionErrors part = request;
  matrix.for_entries(context, first, end, [&](const Csr& block, int32_t first_row) {
    total += errors_of_block(context, part, block, first_row);
    part.predictions += block.entries();
  });
  return total;
}

void top_items_skipping(Context& context, const BlockedMatrix& skip, std::span<const int32_t> users,
                        const TopItems& request) {
  for (size_t done = 0; done < users.size();) {
    const std::span batch =
        users.subspan(done, batch_size(skip.host(), users.subspan(done), 2 * skip.block_bytes()));
    const Csr rows = share_csr(context, rows_of(skip.host(), batch));
    const Array<int32_t> numbers = host_array<int32_t>(std::ssize(batch));
    std::transform(batch.begin(), batch.end(), numbers.begin(),
                   [&](int32_t user) { return user - batch.front(); });
    const Array<const int32_t> listed = context.share<int32_t>(numbers);

    TopItems part = request;
    part.model.users = from_row(request.model.users, batch.front(), request.model.factors);
    part.model.user_count = rows.rows;
    part.users = listed.data();
    part.count = static_cast<int32_t>(batch.size());
    part.skip = rows.view();
    part.items += done * request.k;
    part.scores += done * request.k;
    on_device(context, [&](auto& device) { top_items(device, part); });
    done += batch.size();
  }
}

}  // namespace weft::scale
