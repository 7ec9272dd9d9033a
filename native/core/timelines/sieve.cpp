#include "core/timelines/sieve.h"

#include <algorithm>
#include <cmath>

namespace weft::timelines {
namespace {

constexpr int kNone = -1;

// The edges of a sieve, of which all but the root may be `kNone`.
struct Choice {
  int centre, root, partner, beyond_root, beyond_partner;
};

std::span<const int8_t> edges_at(const Query& query, int vertex) {
  return {query.edges_at[vertex], static_cast<size_t>(query.degrees[vertex])};
}

// An onward edge tells the most if it joins the far ends, and next if its time lies between the two others'.
int worth_of_onward(const Query& query, const Choice& choice, int edge) {
  if (edge == kNone) return 0;
  const auto touches = [&](int known) {
    const int end = query.edges[known].opposite(choice.centre);
    return query.edges[edge].from == end || query.edges[edge].to == end;
  };
  const bool is_between = query.in_order && (choice.root < edge) != (choice.partner < edge);
  return 2 + 4 * (touches(choice.root) && touches(choice.partner)) + is_between;
}

int best_onward(const Query& query, const Choice& choice, int from_edge) {
  int best = kNone;
  for (const int edge : edges_at(query, query.edges[from_edge].opposite(choice.centre))) {
    if (edge != choice.root && edge != choice.partner &&
        worth_of_onward(query, choice, edge) > worth_of_onward(query, choice, best))
      best = edge;
  }
  return best;
}

// A condition on the root or its ends may leave very few rows, which is worth more than any partner.
int worth_of(const Query& query, const Choice& choice) {
  const Edge& root = query.edges[choice.root];
  return 16 * (!!root.allowed + !!query.allowed[root.from] + !!query.allowed[root.to]) +
         (choice.partner != kNone) + worth_of_onward(query, choice, choice.beyond_root) +
         worth_of_onward(query, choice, choice.beyond_partner);
}

Choice choose(const Query& query) {
  Choice best{query.edges[0].from, 0, kNone, kNone, kNone};
  for (int centre = 0; centre < query.vertices; ++centre) {
    for (const int root : edges_at(query, centre)) {
      for (const int partner : edges_at(query, centre)) {
        if (partner == root || (query.parallels == Parallels::earliest && root != 0)) continue;
        Choice choice{centre, root, partner, kNone, kNone};
        choice.beyond_root = best_onward(query, choice, root);
        choice.beyond_partner = best_onward(query, choice, partner);
        if (worth_of(query, choice) > worth_of(query, best)) best = choice;
      }
    }
  }
  return best;
}

}  // namespace

Sieve plan_sieve(const Timelines& timelines, Query& query) {
  const Choice choice = choose(query);
  const int centre = choice.centre, root = choice.root, partner = choice.partner,
            beyond_root = choice.beyond_root, beyond_partner = choice.beyond_partner;
  const Edge& edge = query.edges[root];
  const int end = edge.opposite(centre);
  query.root = {root, centre};

  const double reach = widened(query.within);
  const auto ticks = static_cast<int32_t>(
      std::min<double>(std::ceil(reach * timelines.clock.ticks_of_unit) + 1, Clock::kTicks));
  const auto leeway = [&](int known, int wanted) -> Leeway {
    if (wanted == kNone) return {kNever, kNever, Clock::kTicks, Clock::kTicks};
    if (!query.in_order) return {reach, reach, ticks, ticks};
    return wanted > known ? Leeway{0, reach, 0, ticks} : Leeway{reach, 0, ticks, 0};
  };
  const auto lists_of = [&](int wanted, int vertex) {
    return wanted == kNone ? Lists{} : query.lists[query.edges[wanted].way_at(vertex)];
  };
  const int partner_end = partner == kNone ? kNone : query.edges[partner].opposite(centre);
  const auto apart = [&] {
    if (end == partner_end) return Sieve::Apart::none;
    if (beyond_root == kNone || beyond_partner == kNone) return Sieve::Apart::more;
    if (beyond_root == beyond_partner) return Sieve::Apart::one;
    const bool meet =
        query.edges[beyond_root].opposite(end) == query.edges[beyond_partner].opposite(partner_end);
    return meet ? Sieve::Apart::two : Sieve::Apart::more;
  };
  return {
      .clock = timelines.clock,
      .timed = query.timed,
      .vertices = timelines.vertices,
      .rows = timelines.entries[edge.way_at(centre)].size(),
      .roots = lists_of(root, centre),
      .partners = lists_of(partner, centre),
      .partner_leeway = leeway(root, partner),
      .beyond_root = {lists_of(beyond_root, end), leeway(root, beyond_root), leeway(partner, beyond_root)},
      .beyond_partner = {lists_of(beyond_partner, partner_end), leeway(root, beyond_partner),
                         leeway(partner, beyond_partner)},
      .apart = apart(),
      .ordered = query.in_order && beyond_root != kNone && beyond_root < beyond_partner,
      .allowed_rows = edge.allowed,
      .allowed_centres = query.allowed[centre],
      .allowed_ends = query.allowed[end],
  };
}

}  // namespace weft::timelines
