// The operations of core/ops/als.h on a BlockedMatrix. Each request is given as if for the whole matrix on
// the first device; the kernels then see one block at a time, with their pointers moved to its rows.
#pragma once

#include "core/counting/schedule.h"
#include "core/ops/als.h"
#include "core/scale/blocked_matrix.h"

namespace weft::scale {

// Every device solves its shard, and then receives the rows of the others.
Precision solve_blocks(Team& team, TeamArrays& arrays, const BlockedMatrix& matrix, const SolveRows& problem,
                       const OnProgress& on_progress);

// Adds up the errors of the shards.
ErrorSums sum_block_errors(Team& team, const TeamArrays& arrays, const BlockedMatrix& matrix,
                           const PredictionErrors& request);

// Predicts a range of entries alone, from the start of `request.predictions`.
ErrorSums predict_entries(Context& context, const BlockedMatrix& matrix, const PredictionErrors& request,
                          int64_t first, int64_t end);

// Brings in only the rows of `skip` that belong to `users`, which are the request's, on the host.
void top_items_skipping(Context& context, const BlockedMatrix& skip, std::span<const int32_t> users,
                        const TopItems& request);

}  // namespace weft::scale
