// One thread's state while it runs a program. A node is computed when it is first wanted, and stays until the
// innermost variable that it reads moves, so whatever can be hoisted out of a loop is. Memory is a few
// vectors for each node, whatever the counts. It keeps a tally of its work, in about a nanosecond's units.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "core/errors.h"
#include "core/sums/lists.h"
#include "core/sums/program.h"
#include "core/sums/words.h"

namespace weft::sums {

template <class Word>
class Evaluator {
 public:
  using Memos = std::vector<std::shared_ptr<Memo<Word>>>;

  static Memos shared_memos(const Program& program) {
    Memos memos;
    for (const Node& node : program.nodes)
      memos.push_back(node.is_shared() ? std::make_shared<Memo<Word>>(program.graph, node.kind == Kind::kept)
                                       : nullptr);
    return memos;
  }

  // `poll` is called every so much work, however large a root is. If it throws, the evaluator is spent.
  Evaluator(const Program& program, const Memos& shared, std::function<void()> poll)
      : program_(program),
        graph_(program.graph.view()),
        poll_(std::move(poll)),
        variables_(program.nodes.size() + 1),
        loops_(program.nodes.size()) {
    for (const Node& node : program.nodes) add_state(node, shared[states_.size()]);
  }

  Word count_at(int32_t root) {
    Word count = 1;
    for (const int32_t top : program_.tops) {
      if (count != Word{0}) count = count * sum_at(top, root, false);
    }
    return count;
  }

  int64_t work() const { return work_; }
  // Without the work of filling shared memos, which later roots need not repeat.
  int64_t own_work() const { return work_ - shared_work_; }

  // After `poll` has thrown: the own work that the root had left, by the pace of its outermost loop.
  double work_left() const {
    const Loop* outermost = nullptr;
    for (const Loop& loop : loops_) {
      if (loop.done < loop.length && (!outermost || loop.began < outermost->began)) outermost = &loop;
    }
    if (!outermost) return 0;
    const auto [done, length, began] = *outermost;
    return static_cast<double>(own_work() - began) * static_cast<double>(length - done - 1) /
           static_cast<double>(done + 1);
  }

  // Hears of each place that it fills in a shared memo, with the work that this took.
  std::function<void(int32_t node, int32_t vertex, int64_t work)> on_fill;

 private:
  // Beside 1 for reading an entry: a search in a list, a turn of a loop, and beginning a list.
  static constexpr int64_t kSearchCost = 8, kTurnCost = 8, kListCost = 12;
  static constexpr int64_t kWorkBetweenPolls = 1 << 16;

  struct Variable {
    int32_t vertex = 0;
    uint64_t stamp = 1;
  };

  struct Loop {
    int64_t done, length, began;
  };

  struct State {
    Node node;
    std::shared_ptr<Memo<Word>> memo;
    bool ascends = true, weighted = false;
    List<Word> list{};
    Word total{};
    // The stamps for which the list, the total, the dense copy and a memo's lists or the positions hold.
    uint64_t listed = 0, totalled = 0, spread = 0, memoised = 0;
    // What searching the list has cost so far, and the same of the row that `positions` is for.
    int64_t searched = 0, row_searched = 0;
    Array<int32_t> items{}, marked{}, positions{};
    // A dense copy is in `dense` if it is weighted, and else in `marks`, which stay in the nearest cache.
    Array<Word> weights{}, dense{};
    Array<uint8_t> marks{};
    int64_t marked_count = 0;
  };

  void add_state(const Node& node, const std::shared_ptr<Memo<Word>>& shared) {
    State state{node, shared};
    const Kind kind = node.kind;
    if (!shared && (kind == Kind::sum || kind == Kind::kept))
      state.memo = std::make_shared<Memo<Word>>(program_.graph, kind == Kind::kept);
    const auto inherit = [&](int32_t part) {
      state.ascends &= states_[part].ascends;
      state.weighted |= states_[part].weighted;
    };
    const bool is_cut = kind == Kind::above || kind == Kind::below;
    if (is_cut || kind == Kind::product || kind == Kind::kept) inherit(node.first);
    if (kind == Kind::product) inherit(node.second);
    state.weighted |= kind == Kind::sum || kind == Kind::gather;
    state.ascends &= kind != Kind::gather;
    if (kind == Kind::product || (!state.ascends && kind != Kind::kept)) {
      state.items = host_array<int32_t>(graph_.columns + 1);
      if (state.weighted) state.weights = host_array<Word>(graph_.columns + 1);
    }
    if (kind == Kind::gather) state.dense = host_array<Word>(graph_.columns);
    if (kind == Kind::common) state.positions = host_array<int32_t>(graph_.columns);
    states_.push_back(std::move(state));
  }

  Variable& variable(int32_t index) { return variables_[index + 1]; }

  void bind(int32_t index, int32_t vertex) {
    variable(index) = {vertex, ++clock_};
    if ((work_ += kTurnCost) < next_poll_) return;
    next_poll_ = work_ + kWorkBetweenPolls;
    poll_();
  }

  template <class Compute>
  auto filling(State& state, bool shared, int32_t vertex, Compute&& compute) {
    if (!shared || !on_fill) return compute();
    const int64_t before = own_work();
    const auto result = compute();
    const int64_t work = own_work() - before;
    shared_work_ += work;
    on_fill(static_cast<int32_t>(&state - states_.data()), vertex, work);
    return result;
  }

  template <class Visit>
  void loop_over(int32_t bound, const List<Word>& list, Visit&& visit) {
    Loop& loop = loops_[bound] = {0, list.size, own_work()};
    list.each([&](int32_t at, Word weight) { visit(at, weight), ++loop.done; });
  }

  Word sum_at(int32_t index, int32_t vertex, bool is_inner = true) {
    State& state = states_[index];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (state.memo->has(vertex, stamp)) return state.memo->entries[vertex].sum;
    return find_sum(state, vertex, stamp, is_inner);
  }

  Word find_sum(State& state, int32_t vertex, uint64_t stamp, bool is_inner) {
    const bool shared = state.node.reads < 0;
    const Word sum = filling(state, shared && is_inner, vertex, [&] {
      bind(state.node.variable, vertex);
      return total(state.node.first);
    });
    state.memo->publish(vertex, stamp, shared, [&] { state.memo->entries[vertex].sum = sum; });
    return sum;
  }

  List<Word> row_of(int32_t relation, int32_t vertex) const {
    const int64_t row = int64_t{relation} * graph_.columns + vertex;
    return {graph_.indices + graph_.offsets[row], nullptr, graph_.length(row)};
  }

  const List<Word>& list_of(int32_t index) {
    State& state = states_[index];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (state.listed == stamp) return state.list;
    state.list = state.node.kind == Kind::row ? row_of(state.node.first, variable(state.node.variable).vertex)
                                              : find_list(state, stamp);
    state.listed = stamp;
    state.searched = 0;
    return state.list;
  }

  List<Word> find_list(State& state, uint64_t stamp) {
    work_ += kListCost;
    switch (state.node.kind) {
      case Kind::common:
        return common(state);
      case Kind::product:
        return collect(state, [&](auto&& take) { multiply(state.node, take); });
      case Kind::gather:
        state.spread = stamp;
        return gather(state);
      case Kind::kept:
        return kept(state);
      default:
        return cut(state);
    }
  }

  Word total(int32_t index) {
    State& state = states_[index];
    const uint64_t stamp = variable(state.node.reads).stamp;
    if (state.totalled == stamp) return state.total;
    Word sum = 0;
    const auto add = [&sum](int32_t, Word weight) { sum += weight; };
    if (state.node.kind == Kind::product && state.listed != stamp) {
      work_ += kListCost;
      multiply(state.node, add);
    } else if (const List<Word>& list = list_of(index); list.weights) {
      list.each(add);
    } else {
      sum = static_cast<uint64_t>(list.size);
    }
    state.totalled = stamp;
    return state.total = sum;
  }

  // Lists the entries that `produce` gives, without their zeros.
  template <class Produce>
  static List<Word> collect(State& state, Produce&& produce) {
    int32_t* const items = state.items.data();
    Word* const weights = state.weights.data();
    int64_t size = 0;
    produce([&size, items, weights](int32_t vertex, Word weight) {
      items[size] = vertex;
      if (weights) weights[size] = weight;
      size += weight != Word{0};
    });
    return {items, weights, size};
  }

  List<Word> common(State& state) {
    const Variable& outer = variable(state.node.first);
    const int32_t inner = variable(state.node.variable).vertex;
    const List<Word> row = row_of(program_.triangles->relation, outer.vertex);
    if (std::exchange(state.memoised, outer.stamp) != outer.stamp) state.row_searched = 0;
    // Once searching has cost as much, the row's positions are written down. Stale ones fail the test below.
    int32_t* const positions = state.positions.data();
    if (state.row_searched <= row.size && (state.row_searched += 2 * kSearchCost) > row.size) {
      for (int32_t at = 0; at < row.size; ++at) positions[row.items[at]] = at;
    }
    const int64_t at = state.row_searched > row.size ? positions[inner] : row.rank_of(inner);
    if (at >= row.size || row.items[at] != inner) return {};
    const auto thirds = program_.triangles->at(row.items + at - graph_.indices);
    return {thirds.data(), nullptr, std::ssize(thirds)};
  }

  List<Word> cut(State& state) {
    const List<Word>& list = list_of(state.node.first);
    const int32_t bound = variable(state.node.variable).vertex;
    const bool above = state.node.kind == Kind::above;
    if (state.ascends)
      return above ? list.slice(list.rank_of(bound + 1), list.size) : list.slice(0, list.rank_of(bound));
    work_ += list.size;
    return collect(state, [&](auto&& take) {
      list.each([&](int32_t at, Word weight) { take(at, (above ? at > bound : at < bound) ? weight : 0); });
    });
  }

  // Gives `take` every entry of the product, and some zeros.
  template <class Take>
  void multiply(const Node& node, Take&& take) {
    const List<Word>* list = &list_of(node.first);
    if (list->size == 0) return;
    const Node& other = states_[node.second].node;
    if (other.kind == Kind::sum) {
      work_ += 2 * list->size;
      return loop_over(other.variable, *list,
                       [&](int32_t at, Word weight) { take(at, weight * sum_at(node.second, at)); });
    }
    if (other.kind == Kind::range) {
      work_ += list->size;
      return list->each(
          [&](int32_t at, Word weight) { take(at, at >= other.first && at < other.second ? weight : 0); });
    }

    // The second factor is the one that changes faster, so the first is the one to spread out and look up.
    const List<Word>* second = &list_of(node.second);
    if (second->size == 0) return;
    State* looked_up = &states_[node.second];
    if (!is_cheaper_to_look_up(*looked_up, *list)) std::swap(list, second), looked_up = &states_[node.first];
    if (!is_spread(*looked_up) && looked_up->ascends &&
        (looked_up->searched += kSearchCost * list->size) <= 2 * second->size) {
      work_ += kSearchCost * list->size;
      return list->each([&, searched = *second](int32_t vertex, Word weight) {
        const int64_t at = std::min(searched.rank_of(vertex), searched.size - 1);
        take(vertex, searched.items[at] != vertex ? 0
                     : searched.weights           ? weight * searched.weights[at]
                                                  : weight);
      });
    }
    work_ += list->size;
    const auto look_up = [&](const auto* dense) {
      list->each([&take, dense](int32_t at, Word weight) { take(at, weight * Word{dense[at]}); });
    };
    if (looked_up->weighted)
      look_up(spread(*looked_up, looked_up->dense));
    else
      look_up(spread(*looked_up, looked_up->marks));
  }

  static bool is_spread(const State& state) { return state.spread == state.listed; }

  static bool is_cheaper_to_look_up(const State& state, const List<Word>& other) {
    if (is_spread(state)) return other.size <= state.list.size;
    return state.ascends && kSearchCost * other.size < state.list.size;
  }

  template <class Cell>
  const Cell* spread(State& state, Array<Cell>& cells) {
    if (is_spread(state)) return cells.data();
    if (!cells) {
      cells = host_array<Cell>(graph_.columns);
      state.marked = host_array<int32_t>(graph_.columns);
    }
    Cell* const dense = cells.data();
    for (const int32_t at : std::span(state.marked.data(), state.marked_count)) dense[at] = 0;
    state.list.each([dense](int32_t at, [[maybe_unused]] Word weight) {
      if constexpr (std::is_same_v<Cell, Word>)
        dense[at] = weight;
      else
        dense[at] = 1;
    });
    std::copy_n(state.list.items, state.marked_count = state.list.size, state.marked.data());
    state.spread = state.listed;
    work_ += kListCost + state.list.size;
    return dense;
  }

  List<Word> gather(State& state) {
    int32_t* const items = state.items.data();
    Word *const dense = state.dense.data(), *const weights = state.weights.data();
    for (const int32_t at : std::span(items, state.list.size)) dense[at] = 0;
    int64_t size = 0;
    loop_over(state.node.variable, list_of(state.node.first), [&](int32_t source, Word scale) {
      bind(state.node.variable, source);
      const List<Word>& body = list_of(state.node.second);
      int64_t end = size;
      // Once every vertex is listed, the slot past the end takes the rest.
      const int64_t most = graph_.columns;
      body.each([&end, items, dense, scale, most](int32_t at, Word weight) {
        items[end] = at;
        end += (dense[at] == Word{0}) & (end < most);
        dense[at] += scale * weight;
      });
      size = end;
      work_ += body.size;
    });
    for (int64_t at = 0; at < size; ++at) weights[at] = dense[items[at]];
    work_ += size;
    return {items, weights, size};
  }

  List<Word> kept(State& state) {
    Memo<Word>& memo = *state.memo;
    const bool shared = state.node.second < 0;
    const int32_t vertex = variable(state.node.variable).vertex;
    const uint64_t stamp = variable(state.node.second).stamp;
    if (memo.has(vertex, stamp)) return memo.lists[vertex];
    if (!shared && std::exchange(state.memoised, stamp) != stamp) memo.used = 0;
    const List<Word> list = filling(state, shared, vertex, [&] { return list_of(state.node.first); });
    memo.publish(vertex, stamp, shared, [&] {
      const int64_t start = memo.used.fetch_add(list.size, std::memory_order_relaxed);
      require(start + list.size <= memo.items.size(), "A kept vector must lie within its vertex's row");
      Word* const weights = list.weights ? memo.weights.data() + start : nullptr;
      memo.lists[vertex] = {memo.items.data() + start, weights, list.size};
      std::copy_n(list.items, list.size, memo.items.data() + start);
      if (weights) std::copy_n(list.weights, list.size, weights);
    });
    return list;
  }

  const Program& program_;
  const CsrView graph_;
  const std::function<void()> poll_;
  std::vector<Variable> variables_;
  std::vector<Loop> loops_;
  std::vector<State> states_;
  uint64_t clock_ = 1;
  int64_t work_ = 0, shared_work_ = 0, next_poll_ = kWorkBetweenPolls;
};

}  // namespace weft::sums
