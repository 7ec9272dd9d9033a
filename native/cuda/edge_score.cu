// The row's vector stays in registers for the whole piece. Each lane takes two packets of it, which halves
// the lanes that an entry's sum has to cross, and asks for several columns' vectors before it uses any.
#include "core/ops/edge_score.h"
#include "cuda/teams.cuh"

namespace weft {
namespace cuda {
namespace {

constexpr int kHeld = 2, kInFlight = 4;

template <bool distance, int Size>
__device__ __forceinline__ void add_score(float& sum, const Packet<float, Size>& x,
                                          const Packet<float, Size>& y) {
#pragma unroll
  for (int v = 0; v < Size; ++v) {
    const float gap = x.values[v] - y.values[v];
    sum += distance ? gap * gap : x.values[v] * y.values[v];
  }
}

template <int Size, bool distance>
__global__ void __launch_bounds__(kTeamBlock) score_kernel(Teams teams, EdgeScore request) {
  using Floats = Packet<float, Size>;
  const CsrView& matrix = request.pieces.matrix;
  const Piece piece = teams.piece(request.pieces);
  const int width = static_cast<int>(request.width), own = teams.lane_across() * Size,
            stride = teams.across() * Size;
  // The lanes that share an entry, which always make the same turns.
  const unsigned group = (kAllLanes >> (kWarp - teams.across())) << (lane_id() - teams.lane_across());
  if (piece.length == 0) return;

  for (int64_t problem = 0; problem < request.batch; ++problem) {
    const float* x = request.row_table + (problem * matrix.rows + piece.row) * width;
    const float* table = request.column_table + problem * matrix.columns * width;
    const auto packet = [&](const float* vector, int held) {
      return own + held * stride < width ? Floats::read(vector + own + held * stride) : Floats{};
    };
    const Floats held[kHeld] = {packet(x, 0), packet(x, 1)};

    for (int first = teams.lane_along(); first < piece.length; first += kInFlight * teams.along()) {
      const float* lines[kInFlight];
      float sums[kInFlight] = {};
#pragma unroll
      for (int turn = 0; turn < kInFlight; ++turn) {
        const int at = min(first + turn * teams.along(), piece.length - 1);
        lines[turn] = table + int64_t{__ldg(matrix.indices + piece.begin + at)} * width;
      }
      Floats fetched[kInFlight][kHeld];
#pragma unroll
      for (int at = 0; at < kInFlight * kHeld; ++at)
        fetched[at / kHeld][at % kHeld] = packet(lines[at / kHeld], at % kHeld);
#pragma unroll
      for (int at = 0; at < kInFlight * kHeld; ++at)
        add_score<distance>(sums[at / kHeld], held[at % kHeld], fetched[at / kHeld][at % kHeld]);
      for (int64_t column = own + kHeld * stride; column < width; column += stride) {
#pragma unroll
        for (int turn = 0; turn < kInFlight; ++turn)
          add_score<distance>(sums[turn], Floats::read(x + column), Floats::read(lines[turn] + column));
      }
      for (int apart = 1; apart < teams.across(); apart *= 2) {
#pragma unroll
        for (int turn = 0; turn < kInFlight; ++turn) sums[turn] += __shfl_xor_sync(group, sums[turn], apart);
      }
#pragma unroll
      for (int turn = 0; turn < kInFlight; ++turn) {
        const int at = first + turn * teams.along();
        if (own == 0 && at < piece.length)
          request.result.put(problem * matrix.entries + piece.begin + at, request.scale * sums[turn]);
      }
    }
  }
}

template <int Size>
void launch_scores(Context& context, const EdgeScore& request) {
  const Teams teams(request.pieces, divide_up<int64_t>(request.width / Size, kHeld), kInFlight);
  launch_teams(context, request.distance ? score_kernel<Size, true> : score_kernel<Size, false>, teams,
               request.pieces, request.batch * request.width, request);
}

}  // namespace
}  // namespace cuda

void edge_score(cuda::Context& context, const EdgeScore& request) {
  (request.width % 4 == 0 ? cuda::launch_scores<4> : cuda::launch_scores<1>)(context, request);
}

}  // namespace weft
