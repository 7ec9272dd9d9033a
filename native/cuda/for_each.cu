#include "core/ops/for_each.h"
#include "cuda/teams.cuh"

namespace weft {
namespace cuda {
namespace {

template <class Step>
__global__ void step_indices(Step step, int64_t first, int64_t end) {
  const int64_t at = first + global_thread();
  if (at < end) step(at);
}

template <class Step>
__global__ void step_entries(Teams teams, PiecesView pieces, Step step) {
  const Piece piece = teams.piece(pieces);
  for (int at = teams.lane_along(); at < piece.length; at += teams.along()) step(piece.row, piece.begin + at);
}

}  // namespace
}  // namespace cuda

void for_each_index(cuda::Context& context, int64_t count, const IndexStep& any_step) {
  std::visit(
      [&]<class Step>(const Step& step) {
        cuda::in_launches(context, count, 8, [&](int64_t first, int64_t end) {
          cuda::launch(context, cuda::step_indices<Step>, cuda::grid_for(end - first), step, first, end);
        });
      },
      any_step);
}

void for_each_entry(cuda::Context& context, const Csr& matrix, const EntryStep& any_step) {
  const PiecesView pieces = pieces_view(context, matrix);
  std::visit(
      [&]<class Step>(const Step& step) {
        cuda::launch_teams(context, cuda::step_entries<Step>, cuda::Teams(pieces, 1, 2), pieces, 16, pieces,
                           step);
      },
      any_step);
}

}  // namespace weft
