// Takes as many batches in a round as keep the card busy. Each level is a launch over the visits of them all.
#include "cuda/path_visits.cuh"

namespace weft {
namespace cuda::searches {
namespace {

constexpr int64_t kArcsInARound = 1 << 25, kMostBytes = int64_t{1} << 31;
// A launch lasts as long as its largest hub's one warp, so the rest of the card needs other work.
constexpr int64_t kLeastBatches = 4;

__global__ void find_lengths(CsrView graph, bool are_strengths, double* lengths) {
  const int64_t arc = global_thread();
  if (arc < graph.entries) lengths[arc] = paths::length_of(graph.values[arc], are_strengths);
}

__global__ void fill_distances(double* distances, int64_t cells) {
  if (global_thread() < cells) distances[global_thread()] = HUGE_VAL;
}

class Rounds {
 public:
  Rounds(Context& context, const paths::SumRequest& request) : context_(context) {
    const Csr& graph = request.outgoing;
    const int64_t vertices = graph.rows;
    const bool weighted = bool{graph.values}, counts = request.dependencies;
    search_.vertices = graph.rows;
    search_.outgoing = arcs_of(graph, request);
    search_.incoming = &request.incoming == &graph ? search_.outgoing : arcs_of(request.incoming, request);
    search_.sums = zeros<double>(vertices);
    search_.squares = zeros<double>(vertices);
    search_.counters = zeros<Counters>(1);

    const int64_t batch_bytes = vertices * (24 + kWarp * (8 + 8 * counts + 8 * weighted));
    const int64_t batches =
        std::max<int64_t>(1, std::min({divide_up<int64_t>(std::ssize(request.sources), kWarp),
                                       std::max(kLeastBatches, kArcsInARound / (graph.entries() + 1)),
                                       context.affordable(kMostBytes, 2) / batch_bytes}));
    require(batches * vertices * kWarp <= UINT32_MAX,
            "The graph has too many vertices for a GPU. Use the CPU backend");
    width_ = batches * kWarp;
    places_ = static_cast<uint32_t>(batches * vertices);
    const int64_t cells = int64_t{places_} * kWarp;
    search_.visits = keep<Visit>(cells);
    search_.seen = zeros<uint32_t>(places_);
    search_.fresh = zeros<uint32_t>(places_);
    if (counts) search_.paths = keep<double>(cells);
    if (counts && !weighted) search_.stamps = zeros<uint2>(2 * int64_t{places_});
    if (weighted)
      launch(context, fill_distances, grid_for(cells), search_.distances = keep<double>(cells), cells);
  }

  int64_t width() const { return width_; }

  // False, with nothing added, if there are too many paths to count.
  bool add(const Array<int32_t>& sources) {
    if (search_.distances) {
      const Range reached = measure(sources);
      visit(reached, Measured{});
      if (!search_.paths) return visit(reached, Forget{}), true;
    }
    std::vector<Range> levels;
    Counters counters{};
    for (Range level = start(sources, 0); level.begin < level.end; level = {level.end, counters.visits}) {
      visit(level, Arrive{static_cast<uint32_t>(levels.size())});
      visit(level, Expand{});
      levels.push_back(level);
      counters = read_counters();
    }
    for (auto level = static_cast<uint32_t>(levels.size() - 1);
         search_.paths && !counters.overflowed && level > 0; --level)
      visit(levels[level], Return{level});
    visit({0, counters.visits}, Forget{});
    return !counters.overflowed;
  }

  void deliver(const paths::SumRequest& request) {
    context_.download_bytes(request.sums.data(), search_.sums, request.sums.size_bytes());
    context_.download_bytes(request.squares.data(), search_.squares, request.squares.size_bytes());
  }

 private:
  template <class T>
  T* keep(int64_t count) {
    return static_cast<T*>(memory_.emplace_back(context_.allocate_bytes(count * sizeof(T))).get());
  }

  template <class T>
  T* zeros(int64_t count) {
    T* data = keep<T>(count);
    context_.zero_bytes(data, count * sizeof(T));
    return data;
  }

  Arcs arcs_of(const Csr& graph, const paths::SumRequest& request) {
    double* lengths = graph.values ? keep<double>(graph.entries()) : nullptr;
    if (lengths)
      launch(context_, find_lengths, grid_for(graph.entries()), graph.view(), request.values_are_strengths,
             lengths);
    return {graph.offsets.data(), graph.indices.data(), lengths};
  }

  template <class Step>
  void visit(Range range, Step step) {
    launch(context_, visit_all<Step>, grid_for(int64_t{range.end - range.begin} * kWarp, 128), search_, range,
           step);
  }

  Counters read_counters() {
    context_.throw_if_cancelled();
    Counters counters;
    context_.download_bytes(&counters, search_.counters, sizeof counters);
    return counters;
  }

  void write_counters(Counters counters) {
    context_.upload_bytes(search_.counters, &counters, sizeof counters);
  }

  Range start(const Array<int32_t>& sources, uint32_t begin) {
    const Range range{begin, begin + static_cast<uint32_t>(sources.size())};
    write_counters({range.end, 0, 0});
    launch(context_, start_searches, grid_for(sources.size()), search_, sources.data(), range);
    return range;
  }

  // Finds the distances. The list of visits holds the places that were reached, and then two frontiers.
  Range measure(const Array<int32_t>& sources) {
    for (Range frontier = start(sources, places_);;) {
      visit(frontier, ListReached{});
      const uint32_t other = 3 * places_ - frontier.begin;
      context_.upload_bytes(&search_.counters->visits, &other, sizeof other);
      visit(frontier, Shorten{});
      const Counters counters = read_counters();
      if (counters.visits == other) return {0, counters.reached};
      frontier = {other, counters.visits};
    }
  }

  Context& context_;
  std::vector<Memory> memory_;
  Search search_{};
  int64_t width_ = 0;
  uint32_t places_ = 0;
};

}  // namespace
}  // namespace cuda::searches

std::vector<int32_t> paths::sum_in_batches(cuda::Context& context, const SumRequest& request) {
  const int64_t count = std::ssize(request.sources);
  const Array<int32_t> sources = context.upload(request.sources.data(), count);
  cuda::searches::Rounds rounds(context, request);
  std::vector<int32_t> left;
  for (int64_t first = 0; first < count; first += rounds.width()) {
    request.on_progress(first);
    const int64_t width = std::min(rounds.width(), count - first);
    if (!rounds.add(sources.slice(first, width)))
      left.insert(left.end(), request.sources.begin() + first, request.sources.begin() + first + width);
  }
  rounds.deliver(request);
  return left;
}

}  // namespace weft
