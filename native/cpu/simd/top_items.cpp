// Scores are made in registers, six users by two vectors of items, and dropped unless one beats the worst of
// its user's list, so no users × items matrix ever exists. A score is at most the product of the two lengths
// plus the bias, so a user is done as soon as no later panel can reach their list.
#include "core/best_list.h"
#include "cpu/simd/als_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

constexpr int kTileUsers = 6, kTileItems = 2 * kLanes;
constexpr int kPanelsBetweenChecks = 8;

void offer(const TopItems& request, int32_t list, const int32_t* items, const float* tile) {
  const BestList best(request, list);
  for (int at = 0; at < kTileItems; ++at) {
    if (best.would_take(items[at], tile[at]) && request.may_give(list, items[at]))
      best.replace_worst(items[at], tile[at]);
  }
}

void score_tile(const TopItems& request, const ItemPanels& panels, int64_t at_panel, const int32_t* lists,
                int users) {
  const int factors = request.model.factors;
  const float* panel = panels.values + at_panel * kTileItems * (factors + 1);
  const float* x[kTileUsers];
  Floats left[kTileUsers], right[kTileUsers];
  for (int u = 0; u < kTileUsers; ++u) {
    x[u] = request.factors_of(lists[u < users ? u : 0]);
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
    const BestList best(request, lists[u]);
    const float worst = best.worst_score();
    // An equal score enters too, if its item is the lower.
    const bool ties_count = panels.bounds[at_panel].least_item < best.worst_item();
    const Floats bar =
        splat(ties_count ? worst - (worst < 0 ? -worst : worst) * FLT_EPSILON - FLT_MIN : worst);
    if (any_greater(load(tile[u]), bar) || any_greater(load(tile[u] + kLanes), bar))
      offer(request, lists[u], panels.items + at_panel * kTileItems, tile[u]);
  }
}

bool is_out_of_reach(const TopItems& request, int32_t list, float length, const PanelBounds& bounds) {
  const double product = double{length} * bounds.length, bias = bounds.bias;
  const double error =
      2 * summing_error(request.model.factors) * (product + (bias < 0 ? -bias : bias)) + kUnderflowError;
  return product + bias + error < BestList(request, list).worst_score();
}

}  // namespace

template <Isa isa>
void rank_items(const TopItems& request, const ItemPanels& panels, const float* lengths, int32_t begin,
                int32_t end) {
  int32_t open[kTopUsers];
  int count = 0;
  for (int32_t list = begin; list < end; ++list) BestList(request, open[count++] = list).clear();
  for (int64_t panel = 0; panel < panels.count && count > 0; ++panel) {
    if (panel % kPanelsBetweenChecks == 0) {
      const int before = count;
      count = 0;
      for (int at = 0; at < before; ++at) {
        if (!is_out_of_reach(request, open[at], lengths[open[at] - begin], panels.bounds[panel]))
          open[count++] = open[at];
      }
    }
    for (int first = 0; first < count; first += kTileUsers)
      score_tile(request, panels, panel, open + first,
                 count - first < kTileUsers ? count - first : kTileUsers);
  }
  for (int32_t list = begin; list < end; ++list) BestList(request, list).finish(request.offset_of(list));
}

template void rank_items<kCompiledIsa>(const TopItems&, const ItemPanels&, const float*, int32_t, int32_t);

}  // namespace weft::cpu
