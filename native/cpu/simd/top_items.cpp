// Scores are made in registers, six users by two vectors of items, and dropped unless one beats the worst of
// its user's list. Lists soon get hard to enter, so the cost is that of the matrix product, and no users ×
// items matrix ever exists.
#include <cfloat>

#include "cpu/simd/als_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

constexpr int kTileUsers = 6, kTileItems = 2 * kLanes;

void offer(const TopItems& request, int32_t list, int32_t first_item, const float* tile) {
  int32_t* items = request.items + int64_t{list} * request.k;
  float* scores = request.scores + int64_t{list} * request.k;
  for (int at = 0; at < kTileItems; ++at) {
    if (!(tile[at] > scores[request.k - 1]) || !request.may_give(list, first_item + at)) continue;
    int slot = request.k - 1;
    for (; slot > 0 && tile[at] > scores[slot - 1]; --slot) {
      items[slot] = items[slot - 1];
      scores[slot] = scores[slot - 1];
    }
    items[slot] = first_item + at;
    scores[slot] = tile[at];
  }
}

void score_tile(const TopItems& request, const float* panel, int32_t first_item, int32_t first_list,
                int users) {
  const int factors = request.model.factors;
  const float* x[kTileUsers];
  Floats left[kTileUsers], right[kTileUsers];
  for (int u = 0; u < kTileUsers; ++u) {
    x[u] = request.factors_of(first_list + (u < users ? u : 0));
    left[u] = load(panel + factors * kTileItems);
    right[u] = load(panel + factors * kTileItems + kLanes);
  }
  for (int at = 0; at < factors; ++at) {
    const Floats a = load(panel + at * kTileItems), b = load(panel + at * kTileItems + kLanes);
    for (int u = 0; u < kTileUsers; ++u) {
      const Floats scale = splat(x[u][at]);
      left[u] = multiply_add(scale, a, left[u]);
      right[u] = multiply_add(scale, b, right[u]);
    }
  }
  float tile[kTileUsers][kTileItems];
  for (int u = 0; u < kTileUsers; ++u) {
    store(tile[u], left[u]);
    store(tile[u] + kLanes, right[u]);
  }
  for (int u = 0; u < users; ++u) {
    const Floats worst = splat(request.scores[int64_t{first_list + u + 1} * request.k - 1]);
    if (any_greater(load(tile[u]), worst) || any_greater(load(tile[u] + kLanes), worst))
      offer(request, first_list + u, first_item, tile[u]);
  }
}

}  // namespace

template <Isa isa>
void rank_items(const TopItems& request, const float* panels, int32_t begin, int32_t end) {
  const int64_t first = int64_t{begin} * request.k, last = int64_t{end} * request.k;
  for (int64_t at = first; at < last; ++at) {
    request.items[at] = -1;
    request.scores[at] = -FLT_MAX;
  }
  for (int64_t item = 0; item < request.model.item_count; item += kTileItems) {
    for (int32_t user = begin; user < end; user += kTileUsers) {
      score_tile(request, panels + item * (request.model.factors + 1), static_cast<int32_t>(item), user,
                 end - user < kTileUsers ? end - user : kTileUsers);
    }
  }
  for (int64_t at = first; at < last; ++at) request.scores[at] += request.offset_of(at / request.k);
}

template void rank_items<kCompiledIsa>(const TopItems&, const float*, int32_t, int32_t);

}  // namespace weft::cpu
