// The candidates of each size. Support can only fall as a pattern grows, so a candidate is a frequent pattern
// with one more frequent edge, and all that it contains with one edge fewer must be frequent too. Only one of
// those proposes it, so no table of candidates is needed, and they can be made a few at a time.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "core/frequent/labelled_graph.h"
#include "core/thread_pool.h"

namespace weft::frequent {

struct Known {
  Shape shape;
  VertexMap orbits;
  // Until a candidate is settled, a value that its support cannot pass.
  int32_t support;
  // For the first vertex of each orbit in turn, a bitmap of graph vertices that it cannot stand for. They
  // only save work, and may be left out.
  std::vector<uint32_t> refuted;
};

struct Candidate : Known {
  struct Source {
    const Known* known;
    // The candidate's vertex for each of its own.
    VertexMap places;
  };
  std::vector<Source> sources;
};

// The single edges that may be frequent and whose lesser label is this one.
std::vector<Candidate> single_edges(const ThreadPool& pool, const LabelledGraph& graph,
                                    const Array<const int32_t>& label_of, int32_t label, int32_t threshold);

// The frequent single edges, from either end.
class Links {
 public:
  struct Link {
    int32_t label;
    uint8_t relation;
  };

  explicit Links(size_t labels) : by_label_(labels) {}
  void add(const Shape& single);
  const std::vector<Link>& from(int32_t label) const { return by_label_[label]; }

 private:
  std::vector<std::vector<Link>> by_label_;
};

// The frequent patterns with one number of edges.
class Generation {
 public:
  void add(Known known);
  int64_t size() const { return std::ssize(members_); }
  // They refer to this generation's members.
  std::vector<Candidate> proposals(const ThreadPool& pool, const LabelledGraph& graph, const Links& links,
                                   int64_t member) const;

 private:
  struct Proposer;
  // −1 if it is not here. `map` gets the shape's vertex for each of the member's.
  int64_t find(const Shape& shape, VertexMap& map) const;

  std::deque<Known> members_;
  std::unordered_multimap<uint64_t, int64_t> by_hash_;
};

}  // namespace weft::frequent
