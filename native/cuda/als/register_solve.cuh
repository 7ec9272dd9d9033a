// Conjugate gradient on a matrix that a block holds in its registers.
#pragma once

#include "cuda/als/conjugate_gradient.cuh"
#include "cuda/als/rounded_gram.cuh"
#include "cuda/als/scales.cuh"

namespace weft::cuda {

template <int Tiles>
struct Exchange {
  static constexpr int kSlots = divide_up(16 * Tiles, kWarp), kWarps = RegisterGram<Tiles>::kWarps;
  using Vector = float[kSlots * kWarp];
  Vector right_side, direction[kWarps];
  // Two sets, used in turn, so that one barrier a product is enough.
  Vector shares[2][kWarps + 1];
  float traces[kWarps];
};

// Rounding moves the matrix by at most 2^-11 of its trace. Where that is small beside the ridge, the steps
// use the rounded matrix. The first residual never does, so the point that they approach stays the same. A
// long row is not rounded, since its solve is a small part of its time.
constexpr float kMostRoundedTrace = 0x1p11f / 8;

template <int Tiles, bool MayRound>
__device__ __forceinline__ void solve_in_registers(const SolveRows& problem, const Scales& scales,
                                                   int32_t row, bool is_short, Exchange<Tiles>& exchange,
                                                   const RegisterGram<Tiles>& gram) {
  constexpr int kSlots = Exchange<Tiles>::kSlots, kWarps = Exchange<Tiles>::kWarps;
  using Vector = float[kSlots];
  const int warp = gram.warp;
  ConjugateGradient<kSlots> solver(problem, row);
#pragma unroll
  for (int at = lane_id(); at < kSlots * kWarp; at += kWarp)
    exchange.shares[0][warp + 1][at] = exchange.shares[1][warp + 1][at] = 0;
  gram.write_right_side(exchange.right_side);
  if constexpr (MayRound) {
    const float share = gram.trace();
    if (lane_id() == 0) exchange.traces[warp] = share;
  }

  int turn = 0;
  const auto add_shares = [&](Vector& out, int first_share, float scale) {
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kSlots; ++k) {
      out[k] = 0;
      if (Tiles % 2 == 1 && k == kSlots - 1 && lane_id() >= 16) continue;
#pragma unroll
      for (int from = first_share; from <= kWarps; ++from)
        out[k] += exchange.shares[turn][from][k * kWarp + lane_id()];
      out[k] *= scale;
    }
    turn ^= 1;
  };

  const float unscale_matrix = 1 / scales.matrix(), unscale_right_side = 1 / scales.right_side();
  float trace = 0;
  bool rounds = false;
  while (solver.unfinished() && !rounds) {
    solver.advance([&](const Vector& v, Vector& out, bool first) {
#pragma unroll
      for (int k = 0; k < kSlots; ++k) exchange.direction[warp][k * kWarp + lane_id()] = v[k];
      __syncwarp();
      gram.multiply(exchange.direction[warp], exchange.shares[turn][0], exchange.shares[turn][warp + 1]);
      add_shares(out, 0, unscale_matrix);
      if (!first) return;
#pragma unroll
      for (int k = 0; k < kSlots; ++k) {
        const int at = k * kWarp + lane_id();
        if (at < 16 * Tiles) out[k] -= exchange.right_side[at] * unscale_right_side;
      }
      if constexpr (MayRound) {
#pragma unroll
        for (int from = 0; from < kWarps; ++from) trace += exchange.traces[from];
        rounds = is_short && trace > 1 && trace * unscale_matrix <= kMostRoundedTrace * solver.ridge;
      }
    });
  }

  if constexpr (MayRound) {
    if (solver.unfinished()) {
      // No cell is larger than the trace, and the direction is at most a few times the residual.
      const RoundedGram<Tiles> rounded(gram, 0x1p15f / trace);
      const float unscale_rounded = unscale_matrix * trace * 0x1p-15f;
      auto* direction = reinterpret_cast<__half*>(exchange.direction[warp]);
      do {
        solver.template advance<false>([&](const Vector& v, Vector& out, bool) {
          const float stretch = 0x1p6f * rsqrtf(solver.norm());
#pragma unroll
          for (int k = 0; k < kSlots; ++k) direction[k * kWarp + lane_id()] = __float2half(stretch * v[k]);
          __syncwarp();
          rounded.multiply(gram, direction, exchange.shares[turn][warp + 1]);
          add_shares(out, 1, __fdividef(unscale_rounded, stretch));
        });
      } while (solver.unfinished());
    }
  }
  solver.store();
}

}  // namespace weft::cuda
