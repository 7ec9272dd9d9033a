#include "core/paths/single_search.h"

#include <algorithm>

#include "core/paths/lengths.h"
#include "core/thread_pool.h"

namespace weft::paths {
namespace {

constexpr int64_t kChildren = 4;

}  // namespace

Network::Network(ThreadPool& pool, const Csr& outgoing, bool values_are_strengths) : arcs(outgoing.view()) {
  if (!outgoing.values) return;
  lengths = host_array<double>(arcs.entries);
  pool.for_ranges(arcs.entries, 1 << 16, [&](int64_t begin, int64_t end, int) {
    for (int64_t arc = begin; arc < end; ++arc)
      lengths[arc] = length_of(arcs.values[arc], values_are_strengths);
  });
}

SingleSearch::SingleSearch(ThreadPool& pool, const Network& network)
    : pool_(pool),
      network_(network),
      distances_(host_array<double>(network.arcs.rows)),
      order_(host_array<int32_t>(network.arcs.rows)),
      successors_(host_array<int32_t>(network.arcs.entries + 1)),
      counts_(host_array<PathCount>(network.arcs.rows)),
      runs_(host_array<Run>(network.arcs.rows)),
      heap_(host_array<Waiting>(network.arcs.rows)),
      places_(host_array<int32_t>(network.arcs.rows)) {
  std::ranges::fill(distances_, HUGE_VAL);
}

void SingleSearch::look_for_cancel(int64_t done) const {
  if (done % 4096 == 0) pool_.throw_if_cancelled();
}

void SingleSearch::measure(int32_t source) {
  for (const int32_t vertex : reached()) distances_[vertex] = HUGE_VAL;
  distances_[source] = 0;
  if (network_.lengths) return spread_by_lengths(source);
  order_[0] = source;
  reached_ = 1;
  spread_by_hops();
}

void SingleSearch::spread_by_hops() {
  const CsrView arcs = network_.arcs;
  for (int64_t at = 0; at < reached_; ++at) {
    look_for_cancel(at);
    const int32_t vertex = order_[at];
    for (int64_t arc = arcs.offsets[vertex]; arc < arcs.offsets[vertex + 1]; ++arc) {
      const int32_t next = arcs.indices[arc];
      if (distances_[next] < HUGE_VAL) continue;
      distances_[next] = distances_[vertex] + 1;
      order_[reached_++] = next;
    }
  }
}

void SingleSearch::rise(int64_t place, Waiting waiting) {
  for (int64_t parent; place > 0 && heap_[parent = (place - 1) / kChildren].distance > waiting.distance;
       place = parent)
    places_[(heap_[place] = heap_[parent]).vertex] = static_cast<int32_t>(place);
  places_[(heap_[place] = waiting).vertex] = static_cast<int32_t>(place);
}

// The gap sinks to the bottom, where the last of the heap usually belongs.
SingleSearch::Waiting SingleSearch::take_nearest() {
  const Waiting nearest = heap_[0], last = heap_[--waiting_];
  int64_t place = 0;
  for (int64_t first; (first = place * kChildren + 1) < waiting_;) {
    int64_t least = first;
    for (int64_t child = first + 1; child < std::min(first + kChildren, waiting_); ++child)
      least = heap_[child].distance < heap_[least].distance ? child : least;
    places_[(heap_[place] = heap_[least]).vertex] = static_cast<int32_t>(place);
    place = least;
  }
  if (waiting_ > 0) rise(place, last);
  return nearest;
}

void SingleSearch::spread_by_lengths(int32_t source) {
  const CsrView arcs = network_.arcs;
  const double* lengths = network_.lengths.data();
  heap_[0] = {0, source};
  for (reached_ = 0, waiting_ = 1; waiting_ > 0;) {
    look_for_cancel(reached_);
    const auto [distance, vertex] = take_nearest();
    order_[reached_++] = vertex;
    for (int64_t arc = arcs.offsets[vertex]; arc < arcs.offsets[vertex + 1]; ++arc) {
      const int32_t next = arcs.indices[arc];
      const double further = extended(distance, lengths[arc]), known = distances_[next];
      if (further >= known) continue;
      distances_[next] = further;
      rise(known < HUGE_VAL ? places_[next] : waiting_++, {further, next});
    }
  }
}

void SingleSearch::count() {
  const CsrView arcs = network_.arcs;
  const double* lengths = network_.lengths.data();
  for (const int32_t vertex : reached()) counts_[vertex] = {};
  counts_[order_[0]] = {1, 0};
  for (int64_t at = 0, found = 0; at < reached_; ++at) {
    look_for_cancel(at);
    const int32_t vertex = order_[at];
    const int64_t first = found;
    const double distance = distances_[vertex];
    for (int64_t arc = arcs.offsets[vertex]; arc < arcs.offsets[vertex + 1]; ++arc) {
      const int32_t next = successors_[found] = arcs.indices[arc];
      found += is_tight(distance, lengths ? lengths[arc] : 1, distances_[next]);
    }
    runs_[vertex] = {first, found};
    for (const int32_t next : successors(vertex)) counts_[next].add(counts_[vertex]);
  }
}

}  // namespace weft::paths
