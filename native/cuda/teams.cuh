// A team of up to a warp takes one piece of a matrix. Its lanes form a grid: some lie across a vector, which
// they read in one access, and the others along the piece's entries.
#pragma once

#include <bit>

#include "core/pieces.h"
#include "cuda/launch.cuh"

namespace weft::cuda {

constexpr int kTeamBlock = 128;

struct Teams {
  // Powers of two, as their logarithms.
  int across_bits, size_bits;
  // The pieces of this launch.
  int64_t first = 0, end = 0;

  // Short rows get small teams, with about `entries_per_lane` for each lane.
  Teams(const PiecesView& pieces, int64_t lanes_across, int entries_per_lane)
      : across_bits(bits_for(lanes_across)),
        size_bits(bits_for(divide_up<int64_t>(pieces.mean_length(), entries_per_lane) << across_bits)) {}

  __host__ __device__ int across() const { return 1 << across_bits; }
  __device__ int size() const { return 1 << size_bits; }
  __device__ int along() const { return size() >> across_bits; }
  __device__ int lane_across() const { return threadIdx.x & (across() - 1); }
  __device__ int lane_along() const { return (threadIdx.x & (size() - 1)) >> across_bits; }

  __device__ Piece piece(const PiecesView& pieces) const {
    const int64_t at = first + (global_thread() >> size_bits);
    return pieces[at < end ? at : pieces.count()];
  }

 private:
  static int bits_for(int64_t lanes) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(std::clamp<int64_t>(lanes, 1, kWarp) - 1)));
  }
};

// Calls `start(first, end)` on ranges of [0, count) that each read about 2^33 values, and looks for a cancel
// between.
template <class Start>
void in_launches(Context& context, int64_t count, int64_t values_each, Start&& start) {
  const int64_t most = std::clamp<int64_t>((int64_t{1} << 33) / values_each, 1024, int64_t{1} << 30);
  for (int64_t first = 0; first < count; first += most) {
    if (first > 0) context.synchronize();
    context.throw_if_cancelled();
    start(first, std::min(first + most, count));
  }
}

template <class... Parameters, class... Arguments>
void launch_teams(Context& context, void (*kernel)(Teams, Parameters...), Teams teams,
                  const PiecesView& pieces, int64_t values_per_entry, const Arguments&... arguments) {
  in_launches(context, pieces.count(), kShortRow * values_per_entry, [&](int64_t first, int64_t end) {
    teams.first = first;
    teams.end = end;
    launch(context, kernel, grid_for((end - first) << teams.size_bits, kTeamBlock), teams, arguments...);
  });
}

// `Size` adjacent values, read as one.
template <class T, int Size>
struct alignas(Size * sizeof(T)) Packet {
  T values[Size];

  __device__ static Packet read(const T* from) { return *reinterpret_cast<const Packet*>(from); }
};

}  // namespace weft::cuda
