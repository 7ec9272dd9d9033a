#include "core/frequent/spell.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace weft::frequent {
namespace {

int first_to_read(const Shape& shape, Set among) {
  const auto key = [&](int vertex) {
    int inward = 0;
    for (const int at : Members{shape.incident[vertex]}) {
      const Edge& edge = shape.edges[at];
      inward += edge.relation_from(vertex) > edge.relation_from(edge.other(vertex));
    }
    return std::tuple(inward, shape.labels[vertex], -count_ones(shape.incident[vertex]),
                      shape.colours[vertex]);
  };
  int best = first_of(among);
  for (const int vertex : Members{among & ~only(best)})
    if (key(vertex) < key(best)) best = vertex;
  return best;
}

}  // namespace

void spell(const Shape& shape, std::vector<int32_t>& words) {
  int order[kMostVertices] = {first_to_read(shape, all_below(shape.size))}, numbers[kMostVertices], count = 1;
  Set placed = only(order[0]);
  words.push_back(shape.size);
  for (int at = 0; at < shape.size; ++at) {
    numbers[order[at]] = at;
    words.push_back(shape.labels[order[at]]);
    while (const Set open = shape.neighbours(order[at]) & ~placed)
      placed |= only(order[count++] = first_to_read(shape, open));
  }

  using Arc = std::array<int32_t, 3>;
  Arc arcs[kMostEdges];
  for (int at = 0; at < shape.edge_count; ++at) {
    const auto [a, b, forth, back] = shape.edges[at];
    const bool is_forward = std::pair(forth, numbers[a]) < std::pair(back, numbers[b]);
    arcs[at] = is_forward ? Arc{numbers[a], numbers[b], forth} : Arc{numbers[b], numbers[a], back};
  }
  const std::span used(arcs, shape.edge_count);
  std::ranges::sort(used, {}, [](const Arc& arc) {
    return std::tuple(std::max(arc[0], arc[1]), std::min(arc[0], arc[1]), arc[0], arc[2]);
  });
  for (const Arc& arc : used) words.insert(words.end(), arc.begin(), arc.end());
}

}  // namespace weft::frequent
