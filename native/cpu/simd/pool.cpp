// A piece's sums stay in registers, up to eight vectors at a time. A width that is no multiple of the vector
// ends with one that overlaps its neighbour, so that nothing is padded or masked.
#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

constexpr int kVectors = 8, kStrip = kVectors * kLanes, kPrefetchDistance = 6;

// Up to kStrip columns of one piece.
struct Strip {
  const Pool& request;
  Piece piece;
  int64_t problem, first;
  int count;

  int64_t cell(int64_t entry) const {
    return (problem * request.table_rows + request.line(entry)) * request.width + first;
  }
  float weight(int64_t entry) const {
    return request.weights ? request.weights[problem * request.pieces.matrix.entries + entry] : 1;
  }
  int64_t end() const { return piece.begin + piece.length; }
};

// May write up to a vector before `sums`.
template <int Vectors = kVectors>
void sum_vectors(const Strip& strip, float* sums) {
  if constexpr (Vectors > 1) {
    if (strip.count <= (Vectors - 1) * kLanes) return sum_vectors<Vectors - 1>(strip, sums);
  }
  const float* table = strip.request.table;
  const int last = strip.count - kLanes;
  const int64_t prefetch_end = strip.request.pieces.matrix.entries - kPrefetchDistance;
  Floats totals[Vectors];
  for (Floats& total : totals) total = splat(0);
  for (int64_t entry = strip.piece.begin; entry < strip.end(); ++entry) {
    const float* ahead = table + strip.cell(entry < prefetch_end ? entry + kPrefetchDistance : entry);
    for (int at = 0; at < Vectors * kLanes; at += 16) prefetch(ahead + at);
    const float* line = table + strip.cell(entry);
    const Floats weight = splat(strip.weight(entry));
    for (int v = 0; v < Vectors; ++v)
      totals[v] = multiply_add(weight, load(line + (v + 1 < Vectors ? v * kLanes : last)), totals[v]);
  }
  for (int v = 0; v < Vectors; ++v) store(sums + (v + 1 < Vectors ? v * kLanes : last), totals[v]);
}

void sum_narrow(const Strip& strip, float* sums) {
  for (int column = 0; column < strip.count; ++column) {
    double sum = 0;
    for (int64_t entry = strip.piece.begin; entry < strip.end(); ++entry)
      sum += strip.weight(entry) * strip.request.table[strip.cell(entry) + column];
    sums[column] = static_cast<float>(sum);
  }
}

void sum_winners(const Strip& strip, float* __restrict sums) {
  for (int column = 0; column < strip.count; ++column) sums[column] = 0;
  for (int64_t entry = strip.piece.begin; entry < strip.end(); ++entry) {
    const float* line = strip.request.table + strip.cell(entry);
    const int32_t* winners = strip.request.winners + strip.cell(entry);
    const int32_t mark = strip.request.marks[entry];
    const float weight = strip.weight(entry);
    for (int column = 0; column < strip.count; ++column) {
      const float term = weight * line[column];
      sums[column] += winners[column] == mark ? term : 0;
    }
  }
}

void pick(const Strip& strip, float* __restrict best, int32_t* __restrict positions) {
  const float sign = strip.request.sign();
  for (int column = 0; column < strip.count; ++column) best[column] = -FLT_MAX, positions[column] = -1;
  for (int64_t entry = strip.piece.begin; entry < strip.end(); ++entry) {
    const float* line = strip.request.table + strip.cell(entry);
    const auto position = static_cast<int32_t>(entry - strip.request.pieces.matrix.offsets[strip.piece.row]);
    for (int column = 0; column < strip.count; ++column) {
      const float value = sign * line[column];
      const bool wins = (positions[column] < 0) | (value > best[column]);
      best[column] = wins ? value : best[column];
      positions[column] = wins ? position : positions[column];
    }
  }
}

void pool_strip(const Strip& strip) {
  const Pool& request = strip.request;
  float room[kLanes + kStrip];
  float* values = room + kLanes;
  int32_t positions[kStrip];
  if (request.picks())
    pick(strip, values, positions);
  else if (request.winners)
    sum_winners(strip, values);
  else if (request.width < kLanes)
    sum_narrow(strip, values);
  else
    sum_vectors(strip, values);

  const auto [begin, length, row, slot] = strip.piece;
  if (request.reduction == Reduction::sum && slot < 0) {
    const Output result{request.result.values + request.result_at(strip.problem, row) + strip.first,
                        request.result.accumulate};
    for (int column = 0; column < strip.count; ++column) result.put(column, values[column]);
    return;
  }
  for (int column = 0; column < strip.count; ++column)
    request.deliver(strip.problem, row, slot, strip.first + column, values[column],
                    request.picks() ? positions[column] : -1);
}

}  // namespace

template <Isa isa>
void pool_range(const Pool& request, int64_t begin, int64_t end) {
  for (int64_t problem = 0; problem < request.batch; ++problem) {
    for (int64_t at = begin; at < end; ++at) {
      const Piece piece = request.pieces[at];
      for (int64_t first = 0; piece.row >= 0 && first < request.width; first += kStrip) {
        const int64_t left = request.width - first;
        pool_strip({request, piece, problem, first, left < kStrip ? static_cast<int>(left) : kStrip});
      }
    }
  }
}

template void pool_range<kCompiledIsa>(const Pool&, int64_t, int64_t);

}  // namespace weft::cpu
