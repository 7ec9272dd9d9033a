// Conjugate gradient on a matrix that a block holds in its registers.
#pragma once

#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/half_table.cuh"
#include "cuda/als/rounded_gram.cuh"

namespace weft::cuda {

template <int Blocks>
struct alignas(16) Exchange {
  static constexpr int kSlots = divide_up(8 * Blocks, kWarp), kWarps = GramShape<Blocks>::kWarps;
  // Warps use two sets of shares in turn, so that one barrier a product is enough.
  static constexpr int kSets = kWarps == 1 ? 1 : 2;
  using Vector = float[kSlots * kWarp];
  Vector direction[kWarps], shares[kSets][kWarps + 1];
  float traces[kWarps];
};

// Rounding moves the matrix by at most 2^-11 of its trace. Where that is small beside the ridge, the steps
// use the rounded matrix. The first residual never does, so the point that they approach stays the same.
constexpr float kMostRoundedTrace = 0x1p11f / 8;

template <int Blocks>
__device__ __forceinline__ void solve_in_registers(const SolveRows& problem, const Scales& scales,
                                                   int32_t row, bool may_round, Exchange<Blocks>& exchange,
                                                   const RegisterGram<Blocks>& gram) {
  using Shape = GramShape<Blocks>;
  constexpr int kSlots = Exchange<Blocks>::kSlots, kWarps = Shape::kWarps;
  using Vector = float[kSlots];
  const auto is_unknown = [](int k) { return k * kWarp + lane_id() < Shape::kMostUnknowns; };
  ConjugateGradient<kSlots> solver(problem, row);
  const int warp = Shape::this_warp();
  float trace_share;
  Shape::as_warp(warp, [&](auto own) { trace_share = gram.template trace<own>(); });
  trace_share = warp_sum(trace_share);
  if (lane_id() == 0) exchange.traces[warp] = trace_share;

  int set = 0;
  const auto add_shares = [&](Vector& out, int first_share, float scale) {
    Shape::synchronize();
#pragma unroll
    for (int k = 0; k < kSlots; ++k) {
      out[k] = 0;
      if (!is_unknown(k)) continue;
      out[k] = exchange.shares[set][first_share][k * kWarp + lane_id()];
#pragma unroll
      for (int from = first_share + 1; from <= kWarps; ++from)
        out[k] += exchange.shares[set][from][k * kWarp + lane_id()];
      out[k] *= scale;
    }
    set = (set + 1) % Exchange<Blocks>::kSets;
  };

  bool rounds = false;
  while (solver.unfinished() && !rounds) {
    solver.advance([&](const Vector& v, Vector& out, bool first) {
      // What the right-hand side's columns are multiplied by takes it off the first product.
      const float beyond = first ? -scales.right_side_to_matrix : 0;
#pragma unroll
      for (int k = 0; k < kSlots; ++k)
        exchange.direction[warp][k * kWarp + lane_id()] = is_unknown(k) ? v[k] : beyond;
      __syncwarp();
      Shape::as_warp(warp, [&](auto own) {
        gram.template multiply<own>(exchange.direction[own], exchange.shares[set][0],
                                    exchange.shares[set][own + 1]);
      });
      add_shares(out, 0, scales.from_matrix);
    });
    float trace = 0;
#pragma unroll
    for (int from = 0; from < kWarps; ++from) trace += exchange.traces[from];
    rounds = may_round && agreed(trace * scales.from_matrix <= kMostRoundedTrace * solver.ridge);
  }

  if (solver.unfinished()) {
    RoundedGram<Blocks> rounded;
    Shape::as_warp(warp, [&](auto own) { rounded.template assign<own>(gram); });
    auto* direction = reinterpret_cast<__half*>(exchange.direction[warp]);
    do {
      solver.template advance<false>([&](const Vector& v, Vector& out, bool) {
        // The direction is at most a few times the residual.
        const float stretch = 0x1p6f * inverse_root(solver.norm());
#pragma unroll
        for (int k = 0; k < kSlots; ++k)
          direction[k * kWarp + operand_position()] = __float2half(stretch * v[k]);
        __syncwarp();
        Shape::as_warp(warp, [&](auto own) {
          rounded.template multiply<own>(direction, exchange.shares[set][own + 1]);
        });
        add_shares(out, 1, __fdividef(scales.from_matrix, stretch));
      });
    } while (solver.unfinished());
  }
  solver.store();
}

}  // namespace weft::cuda
