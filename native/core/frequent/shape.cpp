#include "core/frequent/shape.h"

#include "core/random_word.h"

namespace weft::frequent {
namespace {

struct Isomorphism {
  const Shape &from, &to;
  VertexMap& map;

  // With as many edges in both shapes, it is enough that each edge of the first has an image.
  bool fits(int vertex, int image, Set mapped) const {
    if (from.colours[vertex] != to.colours[image] || from.labels[vertex] != to.labels[image]) return false;
    for (const int at : Members{from.incident[vertex]}) {
      const Edge& edge = from.edges[at];
      if (!has(mapped, edge.other(vertex))) continue;
      bool found = false;
      for (const int twin : Members{to.incident[image] & to.incident[map[edge.other(vertex)]]})
        found |= to.edges[twin].relation_from(image) == edge.relation_from(vertex);
      if (!found) return false;
    }
    return true;
  }

  // Colours leave no wrong choice in a tree, so the cycles go first, and little is ever undone.
  bool extend(Set mapped, Set used, Set reached) const {
    if (mapped == all_below(from.size)) return true;
    const Set open = (mapped ? reached : all_below(from.size)) & ~mapped;
    const int vertex = first_of(open & from.cyclic ? open & from.cyclic : open);
    const Set around = from.neighbours(vertex);
    const Set images = mapped ? to.neighbours(map[first_of(around & mapped)]) : all_below(to.size);
    for (const int image : Members{images & ~used}) {
      if (!fits(vertex, image, mapped)) continue;
      map[vertex] = static_cast<uint8_t>(image);
      if (extend(mapped | only(vertex), used | only(image), reached | around)) return true;
    }
    return false;
  }
};

}  // namespace

int Shape::add_vertex(int32_t label) {
  labels[size] = label;
  incident[size] = 0;
  return size++;
}

void Shape::add_edge(Edge edge) {
  incident[edge.a] |= only(edge_count);
  incident[edge.b] |= only(edge_count);
  edges[edge_count++] = edge;
}

void Shape::describe() {
  for (int vertex = 0; vertex < size; ++vertex) colours[vertex] = mix_word(labels[vertex] + 1);
  for (int round = 0; round <= size / 2; ++round) {
    uint32_t sums[kMostVertices] = {};
    for (int at = 0; at < edge_count; ++at) {
      const Edge& edge = edges[at];
      sums[edge.a] += colours[edge.b] * (2u * edge.forth + 3);
      sums[edge.b] += colours[edge.a] * (2u * edge.back + 3);
    }
    for (int vertex = 0; vertex < size; ++vertex)
      colours[vertex] = mix_word(sums[vertex] + std::rotl(colours[vertex], 13));
  }
  hash = 0;
  for (int vertex = 0; vertex < size; ++vertex) hash += uint64_t{colours[vertex]} * colours[vertex];

  cyclic = edge_count < size ? 0 : all_below(size);
  for (Set kept = all_below(edge_count), before = 0; before != cyclic;) {
    before = cyclic;
    for (const int vertex : Members{before}) {
      if (!std::has_single_bit(incident[vertex] & kept)) continue;
      kept &= ~incident[vertex];
      cyclic &= ~only(vertex);
    }
  }
}

Set Shape::leaves() const {
  Set found = 0;
  for (int vertex = 0; vertex < size; ++vertex) found |= Set{is_leaf(vertex)} << vertex;
  return found;
}

Set Shape::neighbours(int vertex) const {
  Set found = 0;
  for (const int at : Members{incident[vertex]}) found |= only(edges[at].other(vertex));
  return found;
}

bool Shape::is_connected() const {
  Set reached = 1;
  for (Set done = 0; done != reached;) {
    const int vertex = first_of(reached & ~done);
    reached |= neighbours(vertex);
    done |= only(vertex);
  }
  return reached == all_below(size);
}

Shape Shape::without(int edge, VertexMap& origins) const {
  Shape rest;
  VertexMap numbers;
  for (int vertex = 0; vertex < size; ++vertex) {
    if (incident[vertex] == only(edge)) continue;
    numbers[vertex] = static_cast<uint8_t>(rest.add_vertex(labels[vertex]));
    origins[numbers[vertex]] = static_cast<uint8_t>(vertex);
  }
  for (const int at : Members{all_below(edge_count) & ~only(edge)})
    rest.add_edge({numbers[edges[at].a], numbers[edges[at].b], edges[at].forth, edges[at].back});
  return rest;
}

VertexMap Shape::orbits() const {
  VertexMap firsts{}, map{};
  Set leaders = 0;
  for (int vertex = 0; vertex < size; ++vertex) {
    map[vertex] = static_cast<uint8_t>(vertex);
    firsts[vertex] = map[vertex];
    for (const int leader : Members{leaders}) {
      if (colours[leader] != colours[vertex]) continue;
      map[vertex] = static_cast<uint8_t>(leader);
      if (!find_isomorphism(*this, *this, map, only(vertex))) continue;
      firsts[vertex] = map[vertex];
      break;
    }
    if (firsts[vertex] == vertex) leaders |= only(vertex);
  }
  return firsts;
}

bool find_isomorphism(const Shape& from, const Shape& to, VertexMap& map, Set given) {
  if (from.hash != to.hash || from.size != to.size || from.edge_count != to.edge_count) return false;
  const Isomorphism search{from, to, map};
  Set mapped = 0, used = 0, reached = 0;
  for (const int vertex : Members{given}) {
    if (!search.fits(vertex, map[vertex], mapped)) return false;
    mapped |= only(vertex);
    used |= only(map[vertex]);
    reached |= from.neighbours(vertex);
  }
  return search.extend(mapped, used, reached);
}

}  // namespace weft::frequent
