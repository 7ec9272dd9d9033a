#pragma once

#include <cfloat>
#include <cstdint>

#include "core/ops/als.h"

namespace weft {

// One list of a TopItems request. It is a heap with the worst item on top, until `finish` sorts it.
class BestList {
 public:
  WEFT_SHARED BestList(const TopItems& request, int64_t list)
      : items_(request.items + list * request.k), scores_(request.scores + list * request.k), k_(request.k) {}

  WEFT_SHARED void clear() const {
    for (int at = 0; at < k_; ++at) items_[at] = -1, scores_[at] = -FLT_MAX;
  }

  WEFT_SHARED float worst_score() const { return scores_[0]; }
  WEFT_SHARED int32_t worst_item() const { return items_[0]; }
  WEFT_SHARED bool would_take(int32_t item, float score) const { return beats(item, score, 0); }
  WEFT_SHARED void replace_worst(int32_t item, float score) const { sink(item, score, k_); }

  // Puts the best first, and adds `offset` to every score.
  WEFT_SHARED void finish(float offset) const {
    for (int last = k_ - 1; last >= 0; --last) {
      const int32_t worst = items_[0];
      const float score = scores_[0];
      sink(items_[last], scores_[last], last);
      items_[last] = worst;
      scores_[last] = score + offset;
    }
  }

 private:
  WEFT_SHARED bool beats(int32_t item, float score, int slot) const {
    return score > scores_[slot] || (score == scores_[slot] && item < items_[slot]);
  }

  // Fills the top of the first `size` slots.
  WEFT_SHARED void sink(int32_t item, float score, int size) const {
    int slot = 0;
    for (int child = 1; child < size; slot = child, child = 2 * child + 1) {
      if (child + 1 < size && beats(items_[child], scores_[child], child + 1)) ++child;
      if (!beats(item, score, child)) break;
      items_[slot] = items_[child];
      scores_[slot] = scores_[child];
    }
    items_[slot] = item;
    scores_[slot] = score;
  }

  int32_t* items_;
  float* scores_;
  int k_;
};

// The most that summing in float32 can add to a score, as a share of the size of its terms.
WEFT_SHARED constexpr float summing_error(int factors) { return static_cast<float>(factors) * 0x1p-23f; }

// The same for terms so small that they are denormal.
inline constexpr float kUnderflowError = 0x1p-138f;

}  // namespace weft
