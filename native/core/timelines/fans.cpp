#include "core/timelines/fans.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/timelines/hub_index.h"
#include "core/timelines/query.h"

namespace weft::timelines {
namespace {

struct Leg {
  double first, last;
  int32_t member, sink, first_row, last_row;
};

Lists lists_for(const Timelines& timelines, const FanSearch& search) {
  return timelines.lists(search.kind == FanKind::in ? kIn : kOut);
}

// One thread's search.
class Sweeper {
 public:
  Sweeper(const ThreadPool& pool, const Timelines& timelines, const FanSearch& search, HubIndex& hubs)
      : pool_(pool),
        lists_(lists_for(timelines, search)),
        clock_(timelines.clock),
        search_(search),
        hubs_(hubs),
        tallies_(host_array<int32_t>(timelines.vertices)) {}

  void visit(int32_t vertex, std::vector<int32_t>& words) {
    take_crowded_rows(lists_.of(vertex));
    if (legs_.empty()) return;
    if (search_.kind == FanKind::in) return add_group(-1, vertex, legs_, words);
    if (search_.kind == FanKind::out) return add_group(vertex, -1, legs_, words);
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

  // A member's legs, and how many rows follow them.
  struct Member {
    size_t begin, end;
    int64_t rows;
  };

  // Only a row that shares a window with enough others can be in a group.
  void take_crowded_rows(Range own) {
    legs_.clear();
    const Entry* rows = lists_.entries;
    for (int64_t first = own.begin, next = first; first + search_.least_members <= own.end; ++first) {
      const int64_t end = first + search_.least_members;
      if (rows[end - 1].time == kNever || rows[end - 1].time - rows[first].time > search_.within) continue;
      for (next = std::max(next, first); next < end; ++next)
        legs_.push_back(
            {rows[next].time, rows[next].time, rows[next].other, -1, rows[next].row, rows[next].row});
    }
  }

  uint64_t eras_after(const Leg& leg) const {
    return Period{.after = leg.first, .first = leg.first, .within = search_.within}.eras(clock_);
  }

  // Drops the legs that no row follows, and finds the rows of the rest. Each row out of a member follows only
  // the latest row into it, whose leg lies in the most windows.
  void find_following_rows() {
    for (const Leg& leg : legs_) prefetch(lists_.heads + leg.member);
    std::erase_if(legs_, [&](const Leg& leg) { return !(lists_.heads[leg.member].eras & eras_after(leg)); });
    following_.clear();
    members_.clear();
    if (std::ssize(legs_) < search_.least_members) return;
    for (const Leg& leg : legs_) lists_.prefetch_around(leg.member, eras_after(leg));
    std::ranges::sort(legs_, {},
                      [](const Leg& leg) { return std::tuple(leg.member, leg.first, leg.first_row); });
    for (size_t at = 0; at < legs_.size(); ++at) {
      const Leg& leg = legs_[at];
      const double until =
          at + 1 < legs_.size() && legs_[at + 1].member == leg.member ? legs_[at + 1].first : kNever;
      Range rows = lists_.around(leg.member, eras_after(leg));
      rows.begin = first_not(lists_.entries, rows, [&](double time) { return time <= leg.first; });
      rows.end = first_not(lists_.entries, rows, [&](double time) {
        return time < kNever && time <= until && time - leg.first <= search_.within;
      });
      following_.push_back(rows);
      if (at == 0 || legs_[at - 1].member != leg.member) members_.push_back({at, at, 0});
      members_.back().end = at + 1;
      members_.back().rows += rows.length();
    }
    std::erase_if(members_, [](const Member& member) { return member.rows == 0; });
  }

  // Calls `take(leg, row)` with each row that follows one of the member's legs.
  template <class Take>
  void read_rows(const Member& member, Take&& take) const {
    pool_.throw_if_cancelled();
    for (size_t at = member.begin; at < member.end; ++at)
      for (int64_t next = following_[at].begin; next < following_[at].end; ++next)
        take(legs_[at], lists_.entries[next]);
  }

  // The same for at least those that lead to one of `sinks_`, which a hub looks up.
  template <class Take>
  void seek_rows(const Member& member, Take&& take) const {
    constexpr int64_t kCostOfSeeking = 32;
    const int64_t seeks = std::ssize(sinks_) * static_cast<int64_t>(member.end - member.begin);
    if (seeks == 0) return;
    if (member.rows < std::max(HubIndex::kLeastRows, kCostOfSeeking * seeks)) return read_rows(member, take);
    const Array<uint64_t>& keys = hubs_.keys_of(legs_[member.begin].member);
    for (const int32_t sink : sinks_) {
      for (size_t at = member.begin; at < member.end; ++at) {
        const uint64_t* key = std::ranges::lower_bound(keys, HubIndex::key(sink, following_[at].begin));
        for (; key != keys.end() && *key < HubIndex::key(sink, following_[at].end); ++key)
          take(legs_[at], lists_.entries[static_cast<uint32_t>(*key)]);
      }
    }
  }

  // Carries the legs on to the sinks that enough members pay. The quiet members go first, and each later one
  // adds only to the sinks that can still have enough, so the busiest are asked about few or none.
  void extend_legs(int32_t source) {
    onward_.clear();
    find_following_rows();
    const int64_t spare = std::ssize(members_) - search_.least_members;
    if (spare < 0) return;
    std::ranges::sort(members_, {}, &Member::rows);
    for (int64_t at = 0; at < std::ssize(members_); ++at) {
      // A sink's tally is how many members pay it, and is negative while the present one does.
      const auto count = [&](const Leg&, const Entry& row) {
        int32_t& tally = tallies_[row.other];
        if (tally < 0 || (tally == 0 && at > spare) || row.other == source) return;
        if (tally == 0) sinks_.push_back(row.other);
        tally = -tally - 1;
        paid_.push_back(row.other);
      };
      at <= spare ? read_rows(members_[at], count) : seek_rows(members_[at], count);
      for (const int32_t sink : paid_) tallies_[sink] *= -1;
      paid_.clear();
      if (at > spare) drop_sinks_below(at - spare + 1);
    }
    for (const Member& member : members_) {
      seek_rows(member, [&](const Leg& leg, const Entry& row) {
        if (tallies_[row.other] > 0)
          onward_.push_back({leg.first, row.time, leg.member, row.other, leg.first_row, row.row});
      });
    }
    drop_sinks_below(INT64_MAX);
    std::ranges::sort(onward_, {}, [](const Leg& leg) { return std::pair(leg.sink, leg.last); });
  }

  void drop_sinks_below(int64_t members) {
    std::erase_if(sinks_, [&](int32_t sink) {
      if (tallies_[sink] < members) tallies_[sink] = 0;
      return tallies_[sink] == 0;
    });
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
  Clock clock_;
  const FanSearch& search_;
  HubIndex& hubs_;
  // By vertex, and all zero between uses.
  Array<int32_t> tallies_;
  std::vector<Leg> legs_, onward_, leaving_;
  // For each leg.
  std::vector<Range> following_;
  std::vector<Member> members_;
  std::vector<int32_t> sinks_, paid_;
};

}  // namespace

Array<int32_t> find_fans(ThreadPool& pool, const Timelines& timelines, const FanSearch& search) {
  constexpr int64_t kGrain = 256;
  std::vector<std::vector<int32_t>> parts(divide_up<int64_t>(timelines.vertices, kGrain));
  HubIndex hubs(lists_for(timelines, search), timelines.vertices);
  std::vector<Sweeper> sweepers;
  for (int thread = 0; thread < pool.size(); ++thread) sweepers.emplace_back(pool, timelines, search, hubs);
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
