#include "core/scale/team_search.h"

#include <chrono>

#include "core/ops/run_plan.h"
#include "core/scale/placed_csr.h"

namespace weft::scale {
namespace {

// A search takes its roots in a scattered order, so ranges of equal length are about equal work.
constexpr int64_t kRangesPerDevice = 8;

}  // namespace

TeamSearch::TeamSearch(Context& first, std::shared_ptr<const Csr> graph, std::span<const int32_t> words)
    : graph_(std::move(graph)),
      words_(words.begin(), words.end()),
      members_(can_be_shared(*graph_) ? first.team().size() : 1),
      alone_(members_.size() == 1) {
  place = first.place();
  start(0, first);
}

void TeamSearch::start(int member, Context& context) {
  const Csr& graph = placed_on(member, context, *graph_);
  const search::Plan plan = search::read_plan(words_, graph.columns, graph.rows / graph.columns);
  members_[member].search = on_device(context, [&](auto& device) {
    const search::RowBitmaps& bitmaps = row_bitmaps(device, graph);
    const search::HotRows& hot = hot_rows(device, graph);
    return std::make_unique<search::Search>(device, graph, bitmaps, hot, plan, words_,
                                            search_crew(device, plan.counts));
  });
}

search::Step TeamSearch::advance(Context& context, const search::Outputs& outputs, int64_t nanoseconds) {
  if (outputs.tallies || outputs.matches) {
    require(next_range_ == 0, "A search must keep to one kind of output");
    alone_ = true;
  }
  return alone_ ? members_[0].search->advance(context, outputs, nanoseconds)
                : count_together(context, nanoseconds);
}

search::Step TeamSearch::count_together(Context& first, int64_t nanoseconds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(nanoseconds);
  const auto time_left = [&] {
    return std::max<int64_t>(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0);
  };
  Team team(first);
  const int64_t roots = members_[0].search->root_count(),
                ranges = std::min(kRangesPerDevice * team.size(), roots);
  std::vector<search::Step> steps(team.size());
  team.run([&](int number, Context& context) {
    Member& member = members_[number];
    do {
      if (member.idle) {
        const int64_t range = next_range_++;
        if (range >= ranges) return;
        if (!member.search) start(number, context);
        member.search->take_roots(roots * range / ranges, roots * (range + 1) / ranges);
      }
      const search::Step step = member.search->advance(context, {}, time_left());
      for (int limb = 0; limb < search::kLimbs; ++limb) steps[number].count[limb] += step.count[limb];
      member.idle = step.done;
    } while (time_left() > 0);
  });

  search::Step total;
  total.done = next_range_ >= ranges;
  for (int number = 0; number < team.size(); ++number) {
    const Member& member = members_[number];
    for (int limb = 0; limb < search::kLimbs; ++limb) total.count[limb] += steps[number].count[limb];
    total.done &= member.idle;
    if (member.search) total.fraction += member.search->fraction();
  }
  if (total.done) total.fraction = 1;
  return total;
}

}  // namespace weft::scale
