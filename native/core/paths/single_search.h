// The shortest paths from one source: breadth first, or by Dijkstra's method where the arcs have lengths.
// A search costs what it reaches, however large the graph is.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "core/csr.h"

namespace weft::paths {

// value × 2^exponent. A grid of 520 × 520 has more shortest paths than a double can count.
struct PathCount {
  static constexpr int kStep = 512;
  double value = 0;
  int32_t exponent = 0;

  void add(PathCount other) {
    if (other.exponent > exponent) std::swap(*this, other);
    value += other.exponent == exponent ? other.value : std::ldexp(other.value, other.exponent - exponent);
    if (value > 0x1p512) *this = {value * 0x1p-512, exponent + kStep};
  }
  double over(PathCount other) const {
    return exponent == other.exponent ? value / other.value
                                      : std::ldexp(value / other.value, exponent - other.exponent);
  }
};

// A row for each vertex that arcs leave. Without values, each arc is one hop.
struct Network {
  Network(ThreadPool& pool, const Csr& outgoing, bool values_are_strengths);

  CsrView arcs;
  Array<double> lengths;
};

class SingleSearch {
 public:
  static constexpr int64_t kBytesPerVertex = 64, kBytesPerArc = 4;

  SingleSearch(ThreadPool& pool, const Network& network);

  void measure(int32_t source);
  // After `measure`: finds the arcs that lie on shortest paths, and counts those paths.
  void count();

  // The source first, and then by distance.
  std::span<const int32_t> reached() const { return {order_.data(), static_cast<size_t>(reached_)}; }
  // Infinite where no path leads.
  double distance(int32_t vertex) const { return distances_[vertex]; }
  // These two need `count`, and a vertex that was reached.
  PathCount paths(int32_t vertex) const { return counts_[vertex]; }
  std::span<const int32_t> successors(int32_t vertex) const {
    return {successors_.data() + runs_[vertex].begin, successors_.data() + runs_[vertex].end};
  }

 private:
  struct Waiting {
    double distance;
    int32_t vertex;
  };
  struct Run {
    int64_t begin, end;
  };

  void spread_by_hops();
  void spread_by_lengths(int32_t source);
  void rise(int64_t place, Waiting waiting);
  Waiting take_nearest();
  void look_for_cancel(int64_t done) const;

  ThreadPool& pool_;
  const Network& network_;
  Array<double> distances_;
  Array<int32_t> order_, successors_;
  Array<PathCount> counts_;
  Array<Run> runs_;
  // A heap with four children to a parent, and each vertex's place in it.
  Array<Waiting> heap_;
  Array<int32_t> places_;
  int64_t reached_ = 0, waiting_ = 0;
};

}  // namespace weft::paths
