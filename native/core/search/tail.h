// The ways to place a plan's tail: a sum of products of the sizes of its pools. A term that may pass 2^56 is
// multiplied out in limbs, so the count is exact at any size, and the usual one costs a few multiplications.
#pragma once

#include "core/bits.h"
#include "core/search/selector.h"

namespace weft::search {

// With at most 64 terms, their sum then stays below 2^62.
constexpr int kNarrowTermBits = 56;

WEFT_SHARED uint32_t value_of(const Factor& factor, const int32_t* sizes) {
  return static_cast<uint32_t>(greater(sizes[factor.pool] - factor.less, 0));
}

WEFT_SHARED uint32_t magnitude(int32_t value) { return static_cast<uint32_t>(value < 0 ? -value : value); }

// Calls `add(limb, amount)` for each limb of the term.
template <class Add>
WEFT_SHARED void add_wide_term(const Plan& plan, const Term& term, const int32_t* sizes, Add&& add) {
  uint32_t limbs[kLimbs];
  int used = 1;
  limbs[0] = magnitude(term.coefficient);
  for (int at = term.factors.begin; at < term.factors.end; ++at) {
    const uint64_t value = value_of(plan.factors[at], sizes);
    uint64_t carry = 0;
    for (int limb = 0; limb < used; ++limb, carry >>= 32) {
      carry += limbs[limb] * value;
      limbs[limb] = static_cast<uint32_t>(carry);
    }
    if (carry) limbs[used++] = static_cast<uint32_t>(carry);
  }
  for (int limb = 0; limb < used; ++limb) add(limb, int64_t{limbs[limb]} * (term.coefficient < 0 ? -1 : 1));
}

// Returns the sum of the narrow terms, and gives each of the others that is not zero to `wide(term)`.
template <class Wide>
WEFT_SHARED int64_t sum_terms(const Plan& plan, const int32_t* sizes, Wide&& wide) {
  int64_t sum = 0;
  for (int index = 0; index < plan.counts.terms; ++index) {
    const Term& term = plan.terms[index];
    uint64_t product = 1;
    int bits = bit_length(magnitude(term.coefficient));
    bool zero = false;
    for (int at = term.factors.begin; at < term.factors.end; ++at) {
      const uint32_t value = value_of(plan.factors[at], sizes);
      product *= value;
      bits += bit_length(value);
      zero |= value == 0;
    }
    if (bits <= kNarrowTermBits)
      sum += term.coefficient * static_cast<int64_t>(product);
    else if (!zero)
      wide(term);
  }
  return sum;
}

}  // namespace weft::search
