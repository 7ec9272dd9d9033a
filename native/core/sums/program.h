// A program that counts a pattern's homomorphisms, as electron/analyses/mining/decomposition/program.ts
// describes it. Each node is a sparse vector over the graph's vertices.
#pragma once

#include <memory>
#include <vector>

#include "core/csr.h"
#include "core/sums/triangle_lists.h"

namespace weft::sums {

enum class Kind : int32_t { range, row, product, gather, sum, kept, common, above, below };

struct Node {
  Kind kind;
  // The innermost variable that it reads, or −1. It stays as it is until that variable moves.
  int32_t reads;
  // The one that a gather or a sum binds, or that any other kind but a range or a product belongs to.
  int32_t variable;
  // range: low and high. row: its relation. product: the factors. gather: the source and the body. sum: the
  // body. kept: the vector, and the innermost of the other variables that it reads. common: the outer of its
  // two variables. above and below: the vector.
  int32_t first, second;

  // Whether what it remembers reads no other variable, and so serves all threads.
  bool is_shared() const { return kind == Kind::kept ? second < 0 : kind == Kind::sum && reads < 0; }
};

struct Program {
  Csr graph;
  // Null unless a node is `common`.
  std::shared_ptr<const TriangleLists> triangles;
  // Parts come first. There are no more variables than nodes.
  std::vector<Node> nodes;
  // A root's count is the product of these sums at it.
  std::vector<int32_t> tops;
  int32_t low, high;
  // It counts in 128 bits, and not 64.
  bool wide;
  // The most that the tables of all its threads may take.
  int64_t bytes;

  // Throws unless every index is in range, and only sums are looked up as such.
  void check() const;
  // How many threads can have their tables, which may be none.
  int64_t most_threads() const;
  // Of the vertices before this one. A vertex's work is taken to follow its degree.
  int64_t mass_before(int64_t vertex) const { return graph.host_offsets[vertex] + vertex; }
  int64_t mass_of(int64_t vertex) const { return graph.length(vertex) + 1; }
};

}  // namespace weft::sums
