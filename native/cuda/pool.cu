// Gathers wait on memory, so each lane asks for several lines before it uses any, 16 bytes at a time where
// the width allows. The sums stay in registers until the piece ends.
#include "core/ops/pool.h"
#include "cuda/teams.cuh"

namespace weft {
namespace cuda {
namespace {

// One piece of one problem, from one column on.
struct Strip {
  const float* table;
  const int32_t* indices;
  const float* weights;
  int64_t begin;
  int width;

  __device__ int64_t cell(int at) const {
    return indices ? int64_t{__ldg(indices + at)} * width : (begin + at) * width;
  }
  __device__ float weight(int at) const { return weights ? __ldg(weights + at) : 1.0f; }
};

template <int Size>
__device__ __forceinline__ void sum_strip(Teams teams, const Strip& strip, int length, Best (&sums)[Size]) {
  constexpr int kInFlight = 4;
  const int along = teams.along();
  for (int first = teams.lane_along(); first < length; first += kInFlight * along) {
    int64_t cells[kInFlight];
    float weights[kInFlight];
    Packet<float, Size> lines[kInFlight] = {};
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
      const int at = min(first + turn * along, length - 1);
      cells[turn] = strip.cell(at);
      weights[turn] = strip.weight(at);
    }
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
      if (first + turn * along < length)
        lines[turn] = Packet<float, Size>::read(strip.table + cells[turn]);
      else
        weights[turn] = 0;
    }
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
#pragma unroll
      for (int v = 0; v < Size; ++v) sums[v].value += weights[turn] * lines[turn].values[v];
    }
  }
}

enum class Kind { sum, winners, pick };

template <int Size, Kind kind>
__global__ void __launch_bounds__(kTeamBlock) pool_kernel(Teams teams, Pool request) {
  const CsrView& matrix = request.pieces.matrix;
  const Piece piece = teams.piece(request.pieces);
  const int width = static_cast<int>(request.width);
  for (int64_t problem = 0; problem < request.batch; ++problem) {
    // Every lane of a warp makes every round, since they all meet in the shuffles.
    for (int64_t first = 0; first < width; first += teams.across() * Size) {
      const int64_t column = first + teams.lane_across() * Size,
                    start = problem * request.table_rows * width + column;
      const int length = column < width ? piece.length : 0;
      const Strip strip{request.table + start, matrix.indices ? matrix.indices + piece.begin : nullptr,
                        request.weights ? request.weights + problem * matrix.entries + piece.begin : nullptr,
                        piece.begin, width};
      Best found[Size];
#pragma unroll
      for (int v = 0; v < Size; ++v) found[v].value = kind == Kind::pick ? -FLT_MAX : 0;

      if constexpr (kind == Kind::sum) {
        sum_strip(teams, strip, length, found);
      } else {
        for (int at = teams.lane_along(); at < length; at += teams.along()) {
          const int64_t cell = strip.cell(at), entry = piece.begin + at;
          const auto line = Packet<float, Size>::read(strip.table + cell);
#pragma unroll
          for (int v = 0; v < Size; ++v) {
            if constexpr (kind == Kind::pick)
              found[v].consider(request.sign() * line.values[v],
                                static_cast<int32_t>(entry - matrix.offsets[piece.row]));
            else if (request.winners[start + cell + v] == request.marks[entry])
              found[v].value += strip.weight(at) * line.values[v];
          }
        }
      }

      for (int distance = teams.across(); distance < teams.size(); distance *= 2) {
#pragma unroll
        for (int v = 0; v < Size; ++v) {
          const float other = __shfl_xor_sync(kAllLanes, found[v].value, distance);
          if constexpr (kind == Kind::pick)
            found[v].consider(other, __shfl_xor_sync(kAllLanes, found[v].position, distance));
          else
            found[v].value += other;
        }
      }
      if (piece.row < 0 || column >= width || teams.lane_along() > 0) continue;
#pragma unroll
      for (int v = 0; v < Size; ++v)
        request.deliver(problem, piece.row, piece.slot, column + v, found[v].value, found[v].position);
    }
  }
}

// Streamed, so that they leave the cache to the vector.
template <class T>
__device__ __forceinline__ Packet<T, 4> stream_packet(const T* values, int64_t at, int64_t end) {
  Packet<T, 4> packet{};
  if (at + 4 <= end) {
    reinterpret_cast<int4&>(packet) = __ldcs(reinterpret_cast<const int4*>(values + at));
  } else {
#pragma unroll
    for (int v = 0; v < 3; ++v) packet.values[v] = at + v < end ? values[at + v] : T{};
  }
  return packet;
}

// Matrix × vector, where the bookkeeping of the general kernel would cost as much as the sums. It reads whole
// packets of entries, and passes over those that belong to the neighbouring pieces.
__global__ void __launch_bounds__(kTeamBlock) vector_kernel(Teams teams, Pool request) {
  constexpr int kInFlight = 2;
  const CsrView& matrix = request.pieces.matrix;
  const Piece piece = teams.piece(request.pieces);
  const int size = teams.size(), lead = piece.begin % 4;
  float sum = 0;
  for (int first = 4 * (threadIdx.x & (size - 1)) - lead; first < piece.length;
       first += 4 * kInFlight * size) {
    Packet<int32_t, 4> columns[kInFlight];
    Packet<float, 4> scales[kInFlight];
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
      const int at = first + 4 * turn * size;
      if (at >= piece.length) continue;
      columns[turn] = stream_packet(matrix.indices, piece.begin + at, matrix.entries);
      scales[turn] = stream_packet(request.weights, piece.begin + at, matrix.entries);
    }
#pragma unroll
    for (int cell = 0; cell < 4 * kInFlight; ++cell) {
      const int turn = cell / 4, v = cell % 4, at = first + 4 * turn * size + v;
      if (at >= 0 && at < piece.length)
        sum += scales[turn].values[v] * __ldg(request.table + columns[turn].values[v]);
    }
  }
  for (int distance = 1; distance < size; distance *= 2) sum += __shfl_xor_sync(kAllLanes, sum, distance);
  if (piece.row < 0 || (threadIdx.x & (size - 1)) > 0) return;
  if (piece.slot < 0)
    request.result.put(piece.row, sum);
  else
    request.partial_values[piece.slot] = sum;
}

template <int Size>
void launch_pool(Context& context, const Pool& request) {
  const auto kernel = request.picks()   ? pool_kernel<Size, Kind::pick>
                      : request.winners ? pool_kernel<Size, Kind::winners>
                                        : pool_kernel<Size, Kind::sum>;
  launch_teams(context, kernel, Teams(request.pieces, request.width / Size, 4), request.pieces,
               request.batch * request.width, request);
}

}  // namespace
}  // namespace cuda

void pool_pieces(cuda::Context& context, const Pool& request) {
  const auto has_packets = [](const void* array) {
    return array && reinterpret_cast<uintptr_t>(array) % 16 == 0;
  };
  if (request.width == 1 && request.batch == 1 && has_packets(request.weights) &&
      has_packets(request.pieces.matrix.indices) && !request.winners)
    cuda::launch_teams(context, cuda::vector_kernel, cuda::Teams(request.pieces, 1, 8), request.pieces, 4,
                       request);
  else if (request.width % 4 == 0)
    cuda::launch_pool<4>(context, request);
  else
    cuda::launch_pool<1>(context, request);
}

}  // namespace weft
