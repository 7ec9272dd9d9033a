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
  Array<uint32_t> images;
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
  Search(Context& context, const Csr& graph, const RowBitmaps& bitmaps, const Plan& plan,
         std::span<const int32_t> words, Crew crew);

  int levels() const { return slice_.plan.counts.levels; }
  int32_t vertices() const { return graph_.columns; }

  // Goes on for about this long, or until the matches fill their array. Each call must ask for the same kind
  // of output, with the same `after`; `before` may only fall.
  Step advance(Context& context, const Outputs& outputs, int64_t nanoseconds);

 private:
  void aim(const Outputs& outputs);
  void run_slice(Context& context, Step& step);

  // These keep alive what `slice_` points to.
  Csr graph_;
  RowBitmaps bitmaps_;
  Array<int32_t> plan_, spill_, arenas_;
  Array<Counters> counters_;

  Crew crew_;
  Slice slice_{};
  Backlog backlog_;
  int32_t images_ = 0;
  bool started_ = false;
  int64_t share_begun_ = 0;
};

}  // namespace weft::search
