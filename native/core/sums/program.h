// A program that counts a pattern's homomorphisms, as electron/analyses/mining/decomposition/program.ts
// describes it. Each node is a sparse vector over the graph's vertices.
#pragma once

#include <span>
#include <vector>

#include "core/csr.h"

namespace weft::sums {

enum class Kind : int32_t { range, row, product, gather, sum, kept };

struct Node {
  Kind kind;
  // The innermost variable that it reads, or −1. It stays as it is until that variable moves.
  int32_t reads;
  // The one that a row or a kept vector belongs to, or that a gather or a sum binds.
  int32_t variable;
  // range: low and high. row: its relation. product: the factors. gather: the source and the body. sum: the
  // body. kept: the vector, and the innermost of the other variables that it reads.
  int32_t first, second;
};

struct Program {
  // Parts come first. There are no more variables than nodes.
  std::vector<Node> nodes;
  // A root's count is the product of these sums at it.
  std::vector<int32_t> tops;
  int32_t low, high;

  // Throws unless every index is in range, and only sums are looked up as such.
  void check(const Csr& graph) const;
};

}  // namespace weft::sums
