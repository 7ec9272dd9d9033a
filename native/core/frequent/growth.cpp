#include "core/frequent/growth.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace weft::frequent {
namespace {

Edge edge_of(const LabelledGraph& graph, int a, int b, int relation) {
  return {static_cast<uint8_t>(a), static_cast<uint8_t>(b), static_cast<uint8_t>(relation),
          static_cast<uint8_t>(graph.relations.opposite(relation))};
}

}  // namespace

std::vector<Candidate> single_edges(const ThreadPool& pool, const LabelledGraph& graph,
                                    const Array<const int32_t>& label_of, int32_t label, int32_t threshold) {
  const CsrView rows = graph.rows.view();
  std::vector<Candidate> found;
  for (int relation = 0; relation < graph.relations.count; ++relation) {
    // How many vertices have a neighbour with each label.
    std::unordered_map<int32_t, int32_t> counts;
    const int32_t least_other = label + (graph.relations.opposite(relation) < relation);
    for (int32_t vertex = graph.labels[label].low; vertex < graph.labels[label].high; ++vertex) {
      pool.throw_if_cancelled();
      const int64_t row = int64_t{relation} * rows.columns + vertex;
      int32_t previous = -1;
      for (int64_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; ++entry) {
        const int32_t other = label_of[rows.indices[entry]];
        if (other >= least_other && other != previous) ++counts[other];
        previous = other;
      }
    }
    for (const auto& [other, count] : std::map(counts.begin(), counts.end())) {
      if (count < threshold) continue;
      Candidate& single = found.emplace_back();
      single.shape.add_vertex(label);
      single.shape.add_vertex(other);
      single.shape.add_edge(edge_of(graph, 0, 1, relation));
      single.shape.describe();
      single.orbits = single.shape.orbits();
      single.support = count;
    }
  }
  return found;
}

void Links::add(const Shape& single) {
  const Edge& edge = single.edges[0];
  const int32_t a = single.labels[edge.a], b = single.labels[edge.b];
  by_label_[a].push_back({b, edge.forth});
  if (a != b || edge.forth != edge.back) by_label_[b].push_back({a, edge.back});
}

// A candidate comes by the last of its edges: that of a leaf with the commonest label, or any if it has no
// leaves. Its rare parts are then already known to be frequent together. Among equals, the first parent wins.
struct Generation::Proposer {
  const Generation& generation;
  const LabelledGraph& graph;
  int64_t parent;
  std::vector<Candidate> found;

  auto rank_of(const Shape& shape, int leaf) const {
    const Edge& edge = shape.edges[first_of(shape.incident[leaf])];
    const int anchor = edge.other(leaf);
    return std::tuple(graph.labels[shape.labels[leaf]].size(), shape.labels[leaf], edge.relation_from(leaf),
                      shape.labels[anchor], count_ones(shape.incident[anchor]));
  }

  // None if the newest is not among them.
  Set last_edges(const Shape& shape) const {
    const Set leaves = shape.leaves();
    if (!leaves) return all_below(shape.edge_count);
    const auto newest = rank_of(shape, shape.size - 1);
    Set last = 0;
    for (const int leaf : Members{leaves}) {
      const auto order = rank_of(shape, leaf) <=> newest;
      if (order > 0) return 0;
      if (order == 0) last |= shape.incident[leaf];
    }
    return last;
  }

  void consider(const Shape& shape) {
    const Set last = last_edges(shape);
    if (!last) return;
    const Known& own = generation.members_[parent];
    Candidate candidate{{shape, {}, own.support, {}}, {}};
    Set removable = 0;
    for (const int leaf : Members{shape.leaves()}) removable |= shape.incident[leaf];
    const int newest = shape.edge_count - 1;
    for (int edge = 0; edge < newest; ++edge) {
      if (!has(removable, edge) && shape.edge_count < shape.size) continue;
      VertexMap origins, map;
      Shape rest = shape.without(edge, origins);
      if (!has(removable, edge) && !rest.is_connected()) continue;
      rest.describe();
      const int64_t member = generation.find(rest, map);
      if (member < 0 || (member < parent && has(last, edge))) return;
      for (int vertex = 0; vertex < rest.size; ++vertex) map[vertex] = origins[map[vertex]];
      candidate.sources.push_back({&generation.members_[member], map});
      candidate.support = std::min(candidate.support, generation.members_[member].support);
    }
    candidate.shape.describe();
    VertexMap map;
    for (const Candidate& earlier : found)
      if (find_isomorphism(earlier.shape, candidate.shape, map)) return;
    for (uint8_t vertex = 0; vertex < kMostVertices; ++vertex) map[vertex] = vertex;
    candidate.sources.push_back({&own, map});
    candidate.orbits = candidate.shape.orbits();
    found.push_back(std::move(candidate));
  }

  void add_leaf(const Shape& shape, int vertex, Links::Link link) {
    Shape grown = shape;
    grown.add_edge(edge_of(graph, vertex, grown.add_vertex(link.label), link.relation));
    consider(grown);
  }

  void close_cycle(const Shape& shape, int vertex, int other, int relation) {
    if (shape.leaves() & ~only(vertex) & ~only(other)) return;
    for (const int at : Members{shape.incident[vertex] & shape.incident[other]})
      if (shape.edges[at].relation_from(vertex) == relation) return;
    Shape grown = shape;
    grown.add_edge(edge_of(graph, vertex, other, relation));
    consider(grown);
  }
};

void Generation::add(Known known) {
  by_hash_.emplace(known.shape.hash, size());
  members_.push_back(std::move(known));
}

int64_t Generation::find(const Shape& shape, VertexMap& map) const {
  for (auto [at, end] = by_hash_.equal_range(shape.hash); at != end; ++at)
    if (find_isomorphism(members_[at->second].shape, shape, map)) return at->second;
  return -1;
}

std::vector<Candidate> Generation::proposals(const ThreadPool& pool, const LabelledGraph& graph,
                                             const Links& links, int64_t member) const {
  const auto& [shape, orbits, support, refuted] = members_[member];
  const bool may_close = count_ones(shape.leaves()) <= 2;
  Proposer proposer{*this, graph, member, {}};
  for (int vertex = 0; vertex < shape.size; ++vertex) {
    if (orbits[vertex] != vertex) continue;
    for (const Links::Link& link : links.from(shape.labels[vertex])) {
      pool.throw_if_cancelled();
      proposer.add_leaf(shape, vertex, link);
      for (int other = vertex + 1; may_close && other < shape.size; ++other)
        if (shape.labels[other] == link.label) proposer.close_cycle(shape, vertex, other, link.relation);
    }
  }
  return std::move(proposer.found);
}

}  // namespace weft::frequent
