// Normal and gamma draws from counter-based words, so that no draw depends on the thread that makes it.
#pragma once

#include <bit>
#include <cmath>

#include "core/random_word.h"

namespace weft {

// Of a positive normal float. Unlike logf, a loop over it is vectorised.
WEFT_SHARED float plain_log(float x) {
  constexpr int32_t kRootHalfBits = 0x3f3504f3;
  const int32_t bits = std::bit_cast<int32_t>(x), exponent = (bits - kRootHalfBits) >> 23;
  const float mantissa = std::bit_cast<float>(bits - exponent * (1 << 23));
  const float s = (mantissa - 1) / (mantissa + 1), square = s * s;
  return 0.69314718f * static_cast<float>(exponent) +
         2 * s * (1 + square * (1 / 3.f + square * (1 / 5.f + square / 7)));
}

// Between 0 and 1, and never either.
WEFT_SHARED float uniform_draw(uint32_t seed, uint32_t counter) {
  return (static_cast<float>(static_cast<int32_t>(random_word(seed, counter) >> 9)) + 0.5f) * 0x1p-23f;
}

// The normal quantile of a uniform draw, by the two polynomials of Giles (2010) for the inverse error
// function.
WEFT_SHARED float normal_draw(uint32_t seed, uint32_t counter) {
  constexpr float kCentre[] = {2.81022636e-08f,  3.43273939e-07f, -3.5233877e-06f,
                               -4.39150654e-06f, 0.00021858087f,  -0.00125372503f,
                               -0.00417768164f,  0.246640727f,    1.50140941f};
  constexpr float kTail[] = {-0.000200214257f, 0.000100950558f, 0.00134934322f,
                             -0.00367342844f,  0.00573950773f,  -0.0076224613f,
                             0.00943887047f,   1.00167406f,     2.83297682f};
  const float u = uniform_draw(seed, counter), w = -plain_log(4 * u * (1 - u));
  const float near = w - 2.5f, far = sqrtf(w > 0 ? w : 0) - 3;
  float centre = 0, tail = 0;
  for (int at = 0; at < 9; ++at) {
    centre = centre * near + kCentre[at];
    tail = tail * far + kTail[at];
  }
  return 1.41421356f * (2 * u - 1) * (w < 5 ? centre : tail);
}

// With a rate of 1 and a shape of at least 1, by Marsaglia and Tsang (2000). Nineteen tries in twenty
// succeed.
WEFT_SHARED float gamma_draw(uint32_t seed, float shape) {
  const float d = shape - 1 / 3.f, c = 1 / sqrtf(9 * d);
  for (uint32_t counter = 0;; counter += 2) {
    const float x = normal_draw(seed, counter), root = 1 + c * x, v = root * root * root;
    // Here under one try in 30,000 would be refused, and rounding would swamp the test.
    if (d > 1000) return d * v;
    if (v > 1e-30f && plain_log(uniform_draw(seed, counter + 1)) < x * x / 2 + d * (1 - v + plain_log(v)))
      return d * v;
  }
}

}  // namespace weft
