#include "core/search/search.h"

#include <algorithm>
#include <chrono>
#include <numeric>

namespace weft::search {
namespace {

constexpr int64_t kBitmapBytesPerEntry = 64;
constexpr int64_t kLeastBitmapBytes = int64_t{4} << 20;
constexpr int64_t kTasksPerWorker = 4;

// Near the golden ratio of the count, so that any run of turns is a fair sample and the time left can be
// told.
int64_t scattering_step(int64_t count) {
  int64_t step = count * 618 / 1000 + 1;
  while (std::gcd(step, count) != 1) ++step;
  return step;
}

}  // namespace

RowBitmaps make_bitmaps(Context& context, const Csr& graph, int64_t most_bytes,
                        const std::function<void(const Array<int32_t>&, uint32_t*)>& fill) {
  const int64_t words = divide_up<int64_t>(graph.columns, 32);
  const int64_t bytes =
      std::min(std::max(graph.entries() * kBitmapBytesPerEntry, kLeastBitmapBytes), most_bytes);
  const Array<int32_t> rows = host_array<int32_t>(graph.rows), bitmap_of = host_array<int32_t>(graph.rows);
  int64_t count = 0;
  for (int32_t row = 0; row < graph.rows; ++row) {
    if (graph.length(row) > 0) rows[count++] = row;
  }
  const int64_t chosen = std::min(count, bytes / (4 * words + 4));
  std::nth_element(rows.begin(), rows.begin() + chosen, rows.begin() + count,
                   [&](int32_t a, int32_t b) { return graph.length(a) > graph.length(b); });
  std::fill(bitmap_of.begin(), bitmap_of.end(), -1);
  for (int32_t at = 0; at < chosen; ++at) bitmap_of[rows[at]] = at;
  const bool roomy = static_cast<int64_t>(bitmap_of.bytes()) <= context.spare_bytes() / 4;
  RowBitmaps made{roomy ? context.share<int32_t>(bitmap_of) : context.pin<int32_t>(bitmap_of),
                  context.zeros<uint32_t>(chosen * words)};
  fill(context.upload(rows.data(), chosen), made.bitmaps.data());
  return made;
}

Search::Search(Context& context, const Csr& graph, const RowBitmaps& bitmaps, const HotRows& hot,
               const Plan& plan, std::span<const int32_t> words, Crew crew)
    : graph_(graph), bitmaps_(bitmaps), hot_(hot), crew_(std::move(crew)), backlog_(plan.counts.levels) {
  place = context.place();
  for (const Set& set : std::span(plan.sets, plan.counts.sets)) slice_.arena_words += set.capacity;
  // No two workers write to one cache line.
  slice_.arena_words = round_up<int64_t>(slice_.arena_words + 1, 32);
  // Besides its sets, a worker answers for the tasks that it spills, and for those of them that wait.
  const int64_t levels = plan.counts.levels;
  const int64_t task_bytes =
      4 * task_words(plan.counts.levels) * (levels + levels * levels + 2 * kTasksPerWorker);
  const int64_t workers = std::clamp<int64_t>(
      std::min(crew_.arena_bytes / (4 * slice_.arena_words), context.spare_bytes() / 3 / task_bytes), 1,
      crew_.workers);
  plan_ = context.upload(words.data(), static_cast<int64_t>(words.size()));
  spill_ = context.allocate<int32_t>(workers * plan.counts.levels * task_words(plan.counts.levels));
  arenas_ = context.allocate<int32_t>(workers * slice_.arena_words);
  counters_ = context.allocate<Counters>(1);

  slice_.graph = {
      graph.columns,          graph.offsets.data(), graph.indices.data(), bitmaps.bitmap_of.data(),
      bitmaps.bitmaps.data(), hot.starts.data(),    hot.items.data()};
  slice_.plan = lay_out_plan(plan.counts, plan_.data());
  slice_.workers = static_cast<int32_t>(workers);
  slice_.counters = counters_.data();
  slice_.spill = spill_.data();
  slice_.arenas = arenas_.data();
  const Range roots = plan.levels[0].selection.ids;
  slice_.roots = {roots.begin, roots.end - roots.begin, 1};
  slice_.end_root = slice_.roots.count;
}

void Search::aim(const Outputs& outputs) {
  const Mode mode = outputs.matches ? Mode::list : Mode::count;
  Roots& roots = slice_.roots;
  require(!started_ || mode == slice_.mode, "A search must keep to one kind of output");
  require(mode != Mode::list || outputs.matches.size() >= levels(), "There is no room for a match");
  if (!started_ && mode != Mode::list) roots.step = scattering_step(roots.count);
  started_ = true;
  slice_.mode = mode;
  slice_.matches = outputs.matches.data();
  slice_.match_capacity = outputs.matches.size() / levels();
  slice_.tallies = outputs.tallies.data();
  slice_.tally_limbs = static_cast<int32_t>(
      std::min<int64_t>(outputs.tallies.size() / std::max<int64_t>(roots.count, 1), INT32_MAX));
  if (mode != Mode::list) return;
  slice_.after = outputs.after;
  slice_.before = outputs.before;
  if (outputs.after.set)
    slice_.next_root = std::max(slice_.next_root, outputs.after.vertices[0] - roots.first);
  if (outputs.before.set)
    slice_.end_root = std::min(slice_.end_root, outputs.before.vertices[0] + 1 - roots.first);
}

void Search::run_slice(Context& context, Step& step) {
  const std::span<const int32_t> waiting = backlog_.words();
  const Array<int32_t> tasks = context.upload(waiting.data(), static_cast<int64_t>(waiting.size()));
  slice_.tasks = tasks.data();
  slice_.task_count = backlog_.size();
  Counters counters{};
  counters.listed = step.listed;
  context.upload_bytes(counters_.data(), &counters, sizeof counters);
  crew_.run(context, slice_);
  context.download_bytes(&counters, counters_.data(), sizeof counters);

  step.listed = std::min(counters.listed, slice_.match_capacity);
  for (int limb = 0; limb < kLimbs; ++limb) step.count[limb] += counters.count[limb];
  const int64_t taken = std::min(counters.tickets, slice_.task_count);
  const int64_t next_root = std::min(slice_.next_root + counters.tickets - taken, slice_.end_root);
  for (; slice_.next_root < next_root; ++slice_.next_root)
    share_begun_ += root_share(graph_.host_offsets.data(), slice_.roots.at(slice_.next_root));
  const std::span<int32_t> spilled = backlog_.exchange(taken, counters.spilled);
  context.download_bytes(spilled.data(), spill_.data(), spilled.size_bytes());
  // While roots remain, they keep the workers busy.
  backlog_.arrange(slice_.next_root < slice_.end_root ? 0 : kTasksPerWorker * slice_.workers,
                   crew_.leaf_grain);
}

Step Search::advance(Context& context, const Outputs& outputs, int64_t nanoseconds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(nanoseconds);
  const auto finished = [&] { return backlog_.size() == 0 && slice_.next_root >= slice_.end_root; };
  aim(outputs);
  Step step;
  for (slice_.nanoseconds = nanoseconds; !finished();) {
    context.throw_if_cancelled();
    run_slice(context, step);
    slice_.nanoseconds = std::chrono::nanoseconds(deadline - Clock::now()).count();
    if (slice_.nanoseconds <= 0 || (slice_.mode == Mode::list && step.listed == slice_.match_capacity)) break;
  }
  step.done = finished();
  step.fraction = step.done ? 1 : fraction();
  return step;
}

double Search::fraction() const {
  const Roots& roots = slice_.roots;
  const int64_t whole =
      graph_.host_offsets[roots.first + roots.count] - graph_.host_offsets[roots.first] + roots.count;
  return std::max(static_cast<double>(share_begun_) - backlog_.share(), 0.0) / static_cast<double>(whole);
}

}  // namespace weft::search
