#include "core/timelines/fans.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace weft::timelines {
namespace {

struct Leg {
  double first, last;
  int32_t member, sink, first_row, last_row;
};

// One thread's search.
class Sweeper {
 public:
  Sweeper(const ThreadPool& pool, const Timelines& timelines, const FanSearch& search)
      : pool_(pool),
        lists_(timelines.lists(search.kind == FanKind::in ? kIn : kOut)),
        search_(search),
        tallies_(host_array<int32_t>(timelines.vertices)) {}

  void visit(int32_t vertex, std::vector<int32_t>& words) {
    const Range own = lists_.of(vertex);
    if (own.length() < search_.least_members) return;
    legs_.clear();
    for (const Entry& row : std::span(lists_.entries + own.begin, own.length()))
      if (std::isfinite(row.time)) legs_.push_back({row.time, row.time, row.other, -1, row.row, row.row});
    if (search_.kind == FanKind::in) return add_group(-1, vertex, legs_, words);
    if (search_.kind == FanKind::out) return add_group(vertex, -1, legs_, words);
    if (fullest_window(legs_).members < search_.least_members) return;
    extend_legs(vertex);
    for (auto begin = onward_.begin(); begin != onward_.end();) {
      const auto end =
          std::find_if(begin, onward_.end(), [&](const Leg& leg) { return leg.sink != begin->sink; });
      add_group(vertex, begin->sink, {begin, end}, words);
      begin = end;
    }
  }

 private:
  struct Window {
    int32_t members = 0;
    double start = 0;
  };

  // Each row out of a member follows only the latest row into it, whose leg lies in the most windows.
  void extend_legs(int32_t source) {
    std::ranges::stable_sort(legs_, {}, &Leg::member);
    onward_.clear();
    for (size_t at = 0; at < legs_.size(); ++at) {
      pool_.throw_if_cancelled();
      const Leg& leg = legs_[at];
      const bool is_latest = at + 1 == legs_.size() || legs_[at + 1].member != leg.member;
      const Range rows = lists_.of(leg.member);
      for (int64_t next = first_not(lists_.entries, rows, [&](double time) { return time <= leg.first; });
           next < rows.end; ++next) {
        const Entry& row = lists_.entries[next];
        if (row.time - leg.first > search_.within || (!is_latest && row.time > legs_[at + 1].first)) break;
        if (row.other != source)
          onward_.push_back({leg.first, row.time, leg.member, row.other, leg.first_row, row.row});
      }
    }
    // Most sinks are reached by too few legs to be worth sorting.
    for (const Leg& leg : onward_) ++tallies_[leg.sink];
    const auto rare = std::ranges::partition(
        onward_, [&](const Leg& leg) { return tallies_[leg.sink] >= search_.least_members; });
    for (const Leg& leg : onward_) tallies_[leg.sink] = 0;
    onward_.erase(rare.begin(), rare.end());
    std::ranges::sort(onward_, {}, [](const Leg& leg) { return std::pair(leg.sink, leg.last); });
  }

  // The earliest of the fullest. The legs are in order of their last times.
  Window fullest_window(std::span<const Leg> legs) {
    leaving_.assign(legs.begin(), legs.end());
    if (!std::ranges::is_sorted(leaving_, {}, &Leg::first)) std::ranges::sort(leaving_, {}, &Leg::first);
    Window best;
    int32_t members = 0;
    auto entering = legs.begin();
    for (const Leg& leg : leaving_) {
      for (; entering != legs.end() && entering->last - leg.first <= search_.within; ++entering)
        members += tallies_[entering->member]++ == 0;
      if (members > best.members) best = {members, leg.first};
      members -= --tallies_[leg.member] == 0;
    }
    return best;
  }

  void add_group(int32_t source, int32_t sink, std::span<const Leg> legs, std::vector<int32_t>& words) {
    const auto [members, start] = fullest_window(legs);
    if (members < search_.least_members) return;
    std::vector<int32_t> rows;
    for (const Leg& leg : legs)
      if (leg.first >= start && leg.last - start <= search_.within)
        rows.insert(rows.end(), {leg.first_row, leg.last_row});
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    words.insert(words.end(), {source, sink, members, static_cast<int32_t>(rows.size())});
    words.insert(words.end(), rows.begin(), rows.end());
  }

  const ThreadPool& pool_;
  Lists lists_;
  const FanSearch& search_;
  // By vertex, and all zero between uses.
  Array<int32_t> tallies_;
  std::vector<Leg> legs_, onward_, leaving_;
};

}  // namespace

Array<int32_t> find_fans(ThreadPool& pool, const Timelines& timelines, const FanSearch& search) {
  constexpr int64_t kGrain = 256;
  std::vector<std::vector<int32_t>> parts(divide_up<int64_t>(timelines.vertices, kGrain));
  std::vector<Sweeper> sweepers;
  for (int thread = 0; thread < pool.size(); ++thread) sweepers.emplace_back(pool, timelines, search);
  ReportTimer timer;
  pool.for_ranges(timelines.vertices, kGrain, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t vertex = begin; vertex < end; ++vertex)
      sweepers[thread].visit(static_cast<int32_t>(vertex), parts[begin / kGrain]);
    if (thread == 0 && timer.due()) search.on_progress(static_cast<double>(end) / timelines.vertices);
  });
  int64_t total = 0;
  for (const auto& part : parts) total += std::ssize(part);
  const Array<int32_t> words = host_array<int32_t>(total);
  int32_t* next = words.data();
  for (const auto& part : parts) next = std::ranges::copy(part, next).out;
  return words;
}

}  // namespace weft::timelines
