// One thread's state while it runs a program. A node is computed when it is first wanted, and stays until the
// innermost variable that it reads moves, so whatever can be hoisted out of a loop is. Memory is a few
// vectors for each node, whatever the counts.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "core/errors.h"
#include "core/sums/program.h"
#include "core/sums/words.h"
#include "core/thread_pool.h"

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
};

// What a sum or a kept vector came to at each vertex. One that reads no other variable serves all threads.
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

  Array<Entry> entries;
  Array<List<Word>> lists;
  Array<int32_t> items;
  Array<Word> weights;
  std::atomic<int64_t> used = 0;
};

template <class Word>
class Evaluator {
 public:
  using Memos = std::vector<std::shared_ptr<Memo<Word>>>;

  static Memos shared_memos(const Csr& graph, const Program& program) {
    Memos memos;
    for (const Node& node : program.nodes) {
      const bool kept = node.kind == Kind::kept;
      const bool shared = kept ? node.second < 0 : node.kind == Kind::sum && node.reads < 0;
      memos.push_back(shared ? std::make_shared<Memo<Word>>(graph, kept) : nullptr);
    }
    return memos;
  }

  Evaluator(const ThreadPool& pool, const Csr& graph, const Program& program, const Memos& shared)
      : pool_(pool), graph_(graph.view()), variables_(program.nodes.size() + 1) {
    for (const Node& node : program.nodes) {
      State& state = states_.emplace_back(State{node, shared[states_.size()]});
      if (!state.memo && (node.kind == Kind::sum || node.kind == Kind::kept))
        state.memo = std::make_shared<Memo<Word>>(graph, node.kind == Kind::kept);
      if (node.kind != Kind::product && node.kind != Kind::gather) continue;
      state.items = host_array<int32_t>(graph.columns + 1);
      state.weights = host_array<Word>(graph.columns + 1);
      if (node.kind == Kind::gather) state.dense = host_array<Word>(graph.columns);
    }
  }

  Word sum_at(int32_t index, int32_t vertex) {
    State& state = states_[index];
    auto& entry = state.memo->entries[vertex];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (entry.stamp.load(std::memory_order_acquire) == stamp) return entry.sum;
    bind(state.node.variable, vertex);
    const Word sum = total(state.node.first);
    publish(entry, stamp, state.node.reads < 0, [&] { entry.sum = sum; });
    return sum;
  }

 private:
  // A search in a row takes about as long as reading this many of its entries.
  static constexpr int64_t kSearchCost = 8;

  struct Variable {
    int32_t vertex = 0;
    uint64_t stamp = 1;
  };

  struct State {
    Node node;
    std::shared_ptr<Memo<Word>> memo;
    List<Word> list{};
    Word total{};
    // The stamps for which the list, the total, the dense copy and a memo's lists hold.
    uint64_t listed = 0, totalled = 0, spread = 0, memoised = 0;
    // What searching the list has cost so far.
    int64_t searched = 0;
    Array<int32_t> items{}, marked{};
    Array<Word> weights{}, dense{};
    int64_t marked_count = 0;
  };

  Variable& variable(int32_t index) { return variables_[index + 1]; }

  void bind(int32_t index, int32_t vertex) {
    variable(index) = {vertex, ++clock_};
    if (clock_ % 4096 == 0) pool_.throw_if_cancelled();
  }

  // Of several threads that have the same answer, one writes it.
  template <class Write>
  static void publish(typename Memo<Word>::Entry& entry, uint64_t stamp, bool shared, Write&& write) {
    uint64_t unwritten = 0;
    if (shared && !entry.stamp.compare_exchange_strong(unwritten, Memo<Word>::kBeingWritten)) return;
    write();
    entry.stamp.store(stamp, std::memory_order_release);
  }

  List<Word> list_of(int32_t index) {
    State& state = states_[index];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (state.listed == stamp) return state.list;
    switch (state.node.kind) {
      case Kind::row: {
        const int64_t row = int64_t{state.node.first} * graph_.columns + variable(state.node.variable).vertex;
        state.list = {graph_.indices + graph_.offsets[row], nullptr, graph_.length(row)};
        break;
      }
      case Kind::product:
        state.list = product(state);
        break;
      case Kind::gather:
        state.list = gather(state);
        state.spread = stamp;
        break;
      default:
        state.list = kept(state);
    }
    state.listed = stamp;
    state.searched = 0;
    return state.list;
  }

  Word total(int32_t index) {
    State& state = states_[index];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (state.totalled == stamp) return state.total;
    Word sum = 0;
    const auto add = [&](int32_t, Word weight) { sum += weight; };
    if (state.node.kind == Kind::product && state.listed != stamp)
      multiply(state.node, add);
    else if (const List<Word> list = list_of(index); list.weights)
      list.each(add);
    else
      sum = static_cast<uint64_t>(list.size);
    state.totalled = stamp;
    return state.total = sum;
  }

  List<Word> product(State& state) {
    int32_t* const items = state.items.data();
    Word* const weights = state.weights.data();
    int64_t size = 0;
    multiply(state.node, [&](int32_t vertex, Word weight) {
      items[size] = vertex;
      weights[size] = weight;
      size += weight != Word{0};
    });
    return {items, weights, size};
  }

  // Gives `take` every entry of the product, and some zeros.
  template <class Take>
  void multiply(const Node& node, Take&& take) {
    List<Word> list = list_of(node.first);
    if (list.size == 0) return;
    const Node& other = states_[node.second].node;
    if (other.kind == Kind::sum)
      return list.each([&](int32_t at, Word weight) { take(at, weight * sum_at(node.second, at)); });
    if (other.kind == Kind::range) {
      return list.each(
          [&](int32_t at, Word weight) { take(at, at >= other.first && at < other.second ? weight : 0); });
    }

    // The second factor is the one that changes faster, so the first is the one to spread out and look up.
    List<Word> second = list_of(node.second);
    State* looked_up = &states_[node.second];
    if (!is_cheaper_to_look_up(*looked_up, list)) std::swap(list, second), looked_up = &states_[node.first];
    if (list.size == 0) return;
    if (is_spread(*looked_up) || looked_up->node.kind != Kind::row ||
        (looked_up->searched += kSearchCost * list.size) > 2 * second.size) {
      const Word* const dense = dense_of(*looked_up);
      return list.each([&](int32_t at, Word weight) { take(at, weight * dense[at]); });
    }
    list.each([&](int32_t at, Word weight) {
      if (std::binary_search(second.items, second.items + second.size, at)) take(at, weight);
    });
  }

  bool is_spread(const State& state) const { return state.spread == state.listed; }

  bool is_cheaper_to_look_up(const State& state, const List<Word>& other) const {
    if (is_spread(state)) return other.size <= state.list.size;
    return state.node.kind == Kind::row && kSearchCost * other.size < state.list.size;
  }

  const Word* dense_of(State& state) {
    if (is_spread(state)) return state.dense.data();
    if (!state.dense) {
      state.dense = host_array<Word>(graph_.columns);
      state.marked = host_array<int32_t>(graph_.columns);
    }
    Word* const dense = state.dense.data();
    for (int64_t at = 0; at < state.marked_count; ++at) dense[state.marked[at]] = 0;
    state.list.each([&](int32_t at, Word weight) { dense[at] = weight; });
    std::copy_n(state.list.items, state.marked_count = state.list.size, state.marked.data());
    state.spread = state.listed;
    return dense;
  }

  List<Word> gather(State& state) {
    int32_t* const items = state.items.data();
    Word* const dense = state.dense.data();
    for (int64_t at = 0; at < state.list.size; ++at) dense[items[at]] = 0;
    int64_t size = 0;
    list_of(state.node.first).each([&](int32_t source, Word scale) {
      bind(state.node.variable, source);
      const List<Word> body = list_of(state.node.second);
      int64_t end = size;
      // Once every vertex is listed, the slot past the end takes the rest.
      const int64_t most = graph_.columns;
      body.each([&end, items, dense, scale, most](int32_t at, Word weight) {
        items[end] = at;
        end += (dense[at] == Word{0}) & (end < most);
        dense[at] += scale * weight;
      });
      size = end;
    });
    for (int64_t at = 0; at < size; ++at) state.weights[at] = dense[items[at]];
    return {items, state.weights.data(), size};
  }

  List<Word> kept(State& state) {
    Memo<Word>& memo = *state.memo;
    const bool shared = state.node.second < 0;
    const int32_t vertex = variable(state.node.variable).vertex;
    const uint64_t stamp = variable(state.node.second).stamp;
    if (memo.entries[vertex].stamp.load(std::memory_order_acquire) == stamp) return memo.lists[vertex];
    if (!shared && std::exchange(state.memoised, stamp) != stamp) memo.used = 0;
    const List<Word> list = list_of(state.node.first);
    publish(memo.entries[vertex], stamp, shared, [&] {
      const int64_t start = memo.used.fetch_add(list.size, std::memory_order_relaxed);
      require(start + list.size <= memo.items.size(), "A kept vector must lie within its vertex's row");
      memo.lists[vertex] = {memo.items.data() + start, memo.weights.data() + start, list.size};
      int64_t at = start;
      list.each([&](int32_t item, Word weight) { memo.items[at] = item, memo.weights[at++] = weight; });
    });
    return list;
  }

  const ThreadPool& pool_;
  const CsrView graph_;
  std::vector<Variable> variables_;
  std::vector<State> states_;
  uint64_t clock_ = 1;
};

}  // namespace weft::sums
