#include "core/ops/power_step.h"

#include "core/prefetch.h"
#include "cpu/context.h"

namespace weft {
namespace {

constexpr int64_t kCellsAtOnce = 1 << 16, kPrefetchDistance = 48;

// Where the columns lie that will be read soon after a piece's. The cuts of long rows lie apart, so the
// processor would not fetch their columns unasked.
int64_t look_ahead(const PiecesView& pieces, int64_t at, const Piece& piece) {
  if (at + 3 < pieces.cut_count) {
    const int32_t* later = pieces.matrix.indices + pieces.cuts[at + 3].begin;
    for (int entry = 0; entry < kShortRow; entry += 16) prefetch(later + entry);
  }
  const int64_t next =
      at + 1 < pieces.cut_count ? pieces.cuts[at + 1].begin : piece.begin + kPrefetchDistance;
  return std::min(next, pieces.matrix.entries - piece.length);
}

// Four sums, since one would wait for each addition in turn.
template <bool weighted>
double sum_piece(const power::Gather& gather, const Piece& piece, int64_t ahead) {
  const CsrView& matrix = gather.pieces.matrix;
  const int32_t* columns = matrix.indices + piece.begin;
  const auto term = [&](int at) {
    prefetch(gather.table + matrix.indices[ahead + at]);
    return weighted ? matrix.values[piece.begin + at] * gather.table[columns[at]] : gather.table[columns[at]];
  };
  double a = 0, b = 0, c = 0, d = 0;
  int at = 0;
  for (; at + 4 <= piece.length; at += 4)
    a += term(at), b += term(at + 1), c += term(at + 2), d += term(at + 3);
  for (; at < piece.length; ++at) a += term(at);
  return (a + b) + (c + d);
}

void sum_lines(const power::Gather& gather, const Piece& piece, double* __restrict sums) {
  const CsrView& matrix = gather.pieces.matrix;
  std::fill_n(sums, gather.width, 0.0);
  for (int64_t entry = piece.begin; entry < piece.begin + piece.length; ++entry) {
    prefetch(gather.table + matrix.indices[std::min(entry + 12, matrix.entries - 1)] * gather.width);
    const double weight = matrix.values ? matrix.values[entry] : 1;
    const double* line = gather.table + matrix.indices[entry] * gather.width;
    for (int64_t column = 0; column < gather.width; ++column) sums[column] += weight * line[column];
  }
}

struct Passes {
  cpu::Context& context;
  int64_t width;

  int64_t grain() const { return divide_up(kCellsAtOnce, width); }

  void gather(const power::Gather& request) const {
    const PiecesView& pieces = request.pieces;
    const auto sum = pieces.matrix.values ? sum_piece<true> : sum_piece<false>;
    const auto run = [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) {
        const Piece piece = pieces[at];
        if (piece.row < 0) continue;
        const int64_t ahead = look_ahead(pieces, at, piece);
        if (width == 1)
          *request.sums_of(piece) = sum(request, piece, ahead);
        else
          sum_lines(request, piece, request.sums_of(piece));
      }
    };
    context.pool().for_ranges(pieces.count(), divide_up(grain(), pieces.mean_length()), run);
  }

  template <class Step>
  void each(int64_t rows, const Step& step) const {
    context.pool().for_ranges(rows, grain(), [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        for (int64_t column = 0; column < width; ++column) step(row, column);
      }
    });
  }

  template <class Term>
  Array<double> sums(int64_t rows, const Term& term) const {
    const int64_t ranges = std::max<int64_t>(divide_up(rows, grain()), 1);
    const Array<double> totals = host_array<double>(ranges * width);
    context.pool().for_ranges(rows, grain(), [&](int64_t begin, int64_t end, int) {
      std::vector<double> own(width);
      if (width == 1) {
        double sum = 0;
        for (int64_t row = begin; row < end; ++row) sum += term(row, 0);
        own[0] = sum;
      } else {
        for (int64_t row = begin; row < end; ++row) {
          for (int64_t column = 0; column < width; ++column) own[column] += term(row, column);
        }
      }
      std::ranges::copy(own, totals.data() + begin / grain() * width);
    });
    for (int64_t cell = width; cell < totals.size(); ++cell) totals[cell % width] += totals[cell];
    return totals.first(width);
  }
};

}  // namespace

PowerSums power_step(cpu::Context& context, const PowerStep& request) {
  return power::step(context, Passes{context, request.width}, request);
}

}  // namespace weft
