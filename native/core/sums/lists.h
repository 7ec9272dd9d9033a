// The sparse vectors that a program works on, and the tables that remember them.
#pragma once

#include <atomic>

#include "core/csr.h"

namespace weft::sums {

// Weights are above 0. Without any, they are all 1.
template <class Word>
struct List {
  const int32_t* items = nullptr;
  const Word* weights = nullptr;
  int64_t size = 0;

  template <class Visit>
  void each(Visit&& visit) const {
    const List own = *this;
    if (own.weights)
      for (int64_t at = 0; at < own.size; ++at) visit(own.items[at], own.weights[at]);
    else
      for (int64_t at = 0; at < own.size; ++at) visit(own.items[at], Word{1});
  }

  // In an ascending list, how many items are below this one. It has no branch to mispredict.
  int64_t rank_of(int32_t item) const {
    if (size == 0) return 0;
    int64_t at = 0;
    for (int64_t left = size; left > 1; left -= left / 2)
      at += items[at + left / 2 - 1] < item ? left / 2 : 0;
    return at + (items[at] < item);
  }

  List slice(int64_t start, int64_t end) const {
    return {items + start, weights ? weights + start : nullptr, end - start};
  }
};

// What a sum or a kept vector came to at each vertex.
template <class Word>
struct Memo {
  struct Entry {
    std::atomic<uint64_t> stamp;
    Word sum;
  };
  static constexpr uint64_t kBeingWritten = UINT64_MAX;

  Memo(const Csr& graph, bool has_lists)
      : entries(host_array<Entry>(graph.columns)),
        lists(host_array<List<Word>>(has_lists ? graph.columns : 0)),
        items(host_array<int32_t>(has_lists ? graph.entries() : 0)),
        weights(host_array<Word>(items.size())) {}

  // Of several threads that have the same answer, one writes it.
  template <class Write>
  void publish(int32_t vertex, uint64_t stamp, bool shared, Write&& write) const {
    uint64_t unwritten = 0;
    if (shared && !entries[vertex].stamp.compare_exchange_strong(unwritten, kBeingWritten)) return;
    write();
    entries[vertex].stamp.store(stamp, std::memory_order_release);
  }

  bool has(int32_t vertex, uint64_t stamp) const {
    return entries[vertex].stamp.load(std::memory_order_acquire) == stamp;
  }

  Array<Entry> entries;
  Array<List<Word>> lists;
  Array<int32_t> items;
  Array<Word> weights;
  std::atomic<int64_t> used = 0;
};

}  // namespace weft::sums
