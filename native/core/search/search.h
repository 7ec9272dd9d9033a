#pragma once

#include <array>
#include <functional>
#include <span>

#include "core/context.h"
#include "core/csr.h"
#include "core/search/backlog.h"

namespace weft::search {

struct RowBitmaps {
  Array<const int32_t> bitmap_of;
  Array<uint32_t> bitmaps;
};

// Gives the longest rows a bitmap each, within a budget that follows the size of the graph. `fill` sets the
// bits of the rows listed, which are on the device.
RowBitmaps make_bitmaps(Context& context, const Csr& graph, int64_t most_bytes,
                        const std::function<void(const Array<int32_t>& rows, uint32_t* bitmaps)>& fill);

// For a graph that stays in host memory: see Graph. Both are null for any other.
struct HotRows {
  Array<const int32_t> starts, items;
};

// What a backend can give to a search.
struct Crew {
  int64_t workers;
  // For the sets of all the workers. There are fewer workers when a hub makes their sets large.
  int64_t arena_bytes;
  int32_t leaf_grain;
  std::function<void(Context&, const Slice&)> run;
};

// With no array, the search counts.
struct Outputs {
  Array<int64_t> tallies;
  Array<int32_t> matches;
  Fence after, before;
};

struct Step {
  bool done = false;
  double fraction = 0;
  int64_t listed = 0;
  std::array<int64_t, kLimbs> count{};
};

// A plan being run on a graph.
class Search : public Resource {
 public:
  // `words` must have passed `read_plan`, which gave `plan`.
  Search(Context& context, const Csr& graph, const RowBitmaps& bitmaps, const HotRows& hot, const Plan& plan,
         std::span<const int32_t> words, Crew crew);

  int levels() const { return slice_.plan.counts.levels; }
  int32_t vertices() const { return graph_.columns; }
  int64_t root_count() const { return slice_.roots.count; }
  // An estimate of how much of the whole plan this search has done.
  double fraction() const;

  // Gives a counting search that has not begun, or is done, some of the roots in place of all.
  void take_roots(int64_t first_turn, int64_t end_turn) {
    slice_.next_root = first_turn;
    slice_.end_root = end_turn;
  }

  // Goes on for about this long, or until the matches fill their array. Each call must ask for the same kind
  // of output, with the same `after`; `before` may only fall.
  Step advance(Context& context, const Outputs& outputs, int64_t nanoseconds);

 private:
  void aim(const Outputs& outputs);
  void run_slice(Context& context, Step& step);

  // These keep alive what `slice_` points to.
  Csr graph_;
  RowBitmaps bitmaps_;
  HotRows hot_;
  Array<int32_t> plan_, spill_, arenas_;
  Array<Counters> counters_;

  Crew crew_;
  Slice slice_{};
  Backlog backlog_;
  bool started_ = false;
  int64_t share_begun_ = 0;
};

}  // namespace weft::search
