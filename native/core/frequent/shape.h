// A small connected pattern, and how two are told to be the same. There is no canonical form: refining
// colours gives a hash that ignores the numbering, and a search that the colours guide confirms it. The same
// search finds a pattern's symmetries.
#pragma once

#include <array>

#include "core/frequent/sets.h"

namespace weft::frequent {

// The relations in which the graph has rows. With direction they come in pairs: outward, then inward.
struct Relations {
  int count;
  bool directed;

  int opposite(int relation) const { return relation ^ directed; }
};

// `b` is a neighbour of `a` in the relation `forth`, and `a` of `b` in `back`.
struct Edge {
  uint8_t a, b, forth, back;

  int other(int end) const { return a ^ b ^ end; }
  int relation_from(int end) const { return end == a ? forth : back; }
};

// For each vertex of one shape, a vertex of another.
using VertexMap = std::array<uint8_t, kMostVertices>;

struct Shape {
  int size = 0, edge_count = 0;
  int32_t labels[kMostVertices];
  Edge edges[kMostEdges];
  // The edges at each vertex.
  Set incident[kMostVertices];

  // `describe` fills these. Vertices that a symmetry swaps have one colour.
  uint32_t colours[kMostVertices];
  uint64_t hash;
  // The vertices on cycles, and on the paths between them.
  Set cyclic;

  int add_vertex(int32_t label);
  void add_edge(Edge edge);
  void describe();

  bool is_leaf(int vertex) const { return std::has_single_bit(incident[vertex]); }
  Set leaves() const;
  Set neighbours(int vertex) const;
  bool is_connected() const;
  // A leaf goes with its edge. `origins` gets this shape's number for each vertex that stays.
  Shape without(int edge, VertexMap& origins) const;
  // For each vertex, the first that a symmetry swaps it with, which may be itself.
  VertexMap orbits() const;
};

// Completes `map`, whose entries for `given` are set, to an isomorphism, if there is one. Both are described.
bool find_isomorphism(const Shape& from, const Shape& to, VertexMap& map, Set given = 0);

}  // namespace weft::frequent
