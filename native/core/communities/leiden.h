// Leiden (Traag, Waltman and van Eck 2019) on modularity. The graph must be symmetric, with no self-loops and
// no negative weights. Vertices move between communities; each community is refined into connected parts;
// the parts become the vertices of a smaller graph, and start there in the communities that they came from.
// When refining joins nothing, the vertices that are left are the answer. So each is connected, however
// early the moves were stopped.
//
// `Device` is a runner of steps that also has:
//   Sweeper(context, level, dealing), whose sweep(moves) lets each batch in turn choose, move and wake;
//   join(level, coarse, volumes), the graph in which each vertex v has become coarse[v].
#pragma once

#include <algorithm>
#include <vector>

#include "core/communities/moves.h"
#include "core/ops/communities.h"

namespace weft::communities {

constexpr int32_t kBatches = 32;
// Sweeps end when one moves no more than this share of the volume. The next level makes up for what is left.
constexpr double kSettledShare = 0.03;
constexpr int kMostSweeps = 12;

// Rounded up, so that only an edge of weight 0 joins nothing.
struct ScaleWeights {
  const float* values;
  double scale;
  int64_t* weights;
  WEFT_SHARED void operator()(int64_t entry) const {
    weights[entry] = static_cast<int64_t>(ceil(values[entry] * scale));
  }
};

// Each of `kLanes` sums a share of the row, so that a hub is not left to one thread of a GPU.
template <int kLanes>
struct SumVolumes {
  LevelView level;
  int64_t* volumes;
  WEFT_SHARED void operator()(int64_t at) const {
    const int64_t v = at / kLanes, lane = at % kLanes;
    int64_t sum = level.weights || lane > 0 ? 0 : level.length(v);
    for (int64_t entry = level.starts[v] + lane; level.weights && entry < level.ends[v]; entry += kLanes)
      sum += level.weights[entry];
    if (sum > 0) add_shared(volumes + v, sum);
  }
};

struct Separate {
  int32_t* groups;
  WEFT_SHARED void operator()(int64_t v) const { groups[v] = static_cast<int32_t>(v); }
};

struct Begin {
  Moves moves;
  WEFT_SHARED void operator()(int64_t v) const {
    moves.awake[v] = moves.level.length(v) > 0;
    if (moves.within)
      moves.totals[v] = moves.level.volumes[v];
    else
      add_shared(moves.totals + moves.groups[v], moves.level.volumes[v]);
  }
};

// A vertex with no edge left is finished, and has no place in the next level.
struct MarkParts {
  LevelView level;
  const int32_t* parts;
  int64_t *places, *joined;
  WEFT_SHARED void operator()(int64_t v) const {
    places[v] = parts[v] == v && level.length(v) > 0;
    if (parts[v] != v && load_shared(joined) == 0) store_shared(joined, 1);
  }
};

// How a level's vertices became the next one's.
struct Joining {
  Array<int32_t> coarse, founders;
};

struct NumberParts {
  const int32_t *parts, *communities;
  const int64_t *places, *totals;
  int32_t *coarse, *founders, *last_parts;
  int64_t* volumes;
  WEFT_SHARED void operator()(int64_t v) const {
    const auto place = static_cast<int32_t>(places[parts[v]]);
    coarse[v] = places[parts[v] + 1] > place ? place : kNone;
    if (parts[v] != v || coarse[v] == kNone) return;
    founders[place] = static_cast<int32_t>(v);
    volumes[place] = totals[v];
    raise_shared(last_parts + communities[v], place);
  }
};

struct Inherit {
  const int32_t *founders, *communities, *last_parts;
  int32_t* groups;
  WEFT_SHARED void operator()(int64_t part) const { groups[part] = last_parts[communities[founders[part]]]; }
};

struct HandDown {
  const int32_t *coarse, *founders, *above;
  int32_t* groups;
  WEFT_SHARED void operator()(int64_t v) const {
    groups[v] = coarse[v] == kNone ? static_cast<int32_t>(v) : founders[above[coarse[v]]];
  }
};

// A power of two that keeps the sum of all the weights below 2^61.
double weight_scale(ThreadPool& pool, const Csr& graph);

template <class Device>
class Leiden {
 public:
  Leiden(Device device, const FindCommunities& task)
      : device_(device), context_(device.context), task_(task) {
    const Csr& graph = task.graph;
    const Array<const int64_t> offsets = context_.share(graph.offsets);
    graph_ = {offsets.first(graph.rows), offsets.slice(1, graph.rows), context_.share(graph.indices), {}, {}};
    if (graph.values) {
      const double scale = weight_scale(context_.pool(), graph);
      const Array<const float> values = context_.share(graph.values);
      const Array<int64_t> weights = context_.allocate<int64_t>(graph.entries());
      device_.each(weights.size(), ScaleWeights{values.data(), scale, weights.data()});
      graph_.weights = weights;
    }
    const Array<int64_t> volumes = context_.zeros<int64_t>(graph.rows),
                         sums = context_.zeros<int64_t>(int64_t{graph.rows} + 1);
    device_.each(int64_t{graph.rows} * Device::kLanes,
                 SumVolumes<Device::kLanes>{graph_.view(), volumes.data()});
    graph_.volumes = volumes;
    context_.copy_bytes(sums.data(), volumes.data(), volumes.bytes());
    device_.prefix_sums(sums);
    volume_ = static_cast<double>(read(sums.slice(graph.rows, 1)));
  }

  Array<int32_t> find() {
    Array<int32_t> groups = separate(graph_.vertices());
    for (int32_t iteration = 0; iteration < task_.iterations && volume_ > 0; ++iteration)
      groups = improve(groups, iteration);
    return context_.download(groups);
  }

 private:
  int64_t read(const Array<int64_t>& value) { return context_.download(value)[0]; }

  Array<int32_t> separate(int32_t vertices) {
    const Array<int32_t> groups = context_.allocate<int32_t>(vertices);
    device_.each(vertices, Separate{groups.data()});
    return groups;
  }

  struct Parts {
    Array<int32_t> parts;
    Array<int64_t> totals;
  };

  // Improves `groups` in place, and refines them.
  Parts move_and_refine(const Level& level, const Array<int32_t>& groups, uint32_t seed,
                        const OnProgress& on_sweep) {
    const int32_t vertices = level.vertices();
    const Dealing dealing{seed, kBatches};
    typename Device::Sweeper sweeper(device_.context, level.view(), dealing);
    const Array<int64_t> totals = context_.zeros<int64_t>(vertices), moved = context_.allocate<int64_t>(1);
    const Array<uint8_t> awake = context_.allocate<uint8_t>(vertices);
    const Array<Choice> choices = context_.allocate<Choice>(vertices);
    Moves moves{level.view(),  dealing,        task_.resolution / volume_,
                groups.data(), totals.data(),  nullptr,
                awake.data(),  choices.data(), moved.data()};
    const auto sweep = [&] {
      context_.zero_bytes(choices.data(), choices.bytes());
      context_.zero_bytes(moved.data(), moved.bytes());
      sweeper.sweep(moves);
    };
    device_.each(vertices, Begin{moves});
    for (int sweeps = 1; sweeps <= kMostSweeps; ++sweeps) {
      sweep();
      on_sweep(1 - 1.0 / (sweeps + 1));
      if (static_cast<double>(read(moved)) <= kSettledShare * volume_) break;
    }
    const Array<int32_t> parts = separate(vertices);
    moves.within = groups.data();
    moves.groups = parts.data();
    device_.each(vertices, Begin{moves});
    sweep();
    return {parts, totals};
  }

  // One iteration, from the original graph up to the communities and back.
  Array<int32_t> improve(Array<int32_t> groups, int32_t iteration) {
    std::vector<Joining> joinings;
    Level level = graph_;
    for (double share = 1;; share *= 0.7) {
      const int32_t vertices = level.vertices();
      const uint32_t seed =
          random_word(random_word(task_.seed, iteration), static_cast<uint32_t>(joinings.size()));
      const auto [parts, totals] = move_and_refine(level, groups, seed, [&](double done) {
        task_.on_progress((iteration + 1 - share * (1 - 0.3 * done)) / task_.iterations);
      });
      const Array<int64_t> places = context_.zeros<int64_t>(int64_t{vertices} + 1),
                           joined = context_.zeros<int64_t>(1);
      device_.each(vertices, MarkParts{level.view(), parts.data(), places.data(), joined.data()});
      if (read(joined) == 0) break;
      device_.prefix_sums(places);
      const int64_t count = read(places.slice(vertices, 1));
      const Joining joining{context_.allocate<int32_t>(vertices), context_.allocate<int32_t>(count)};
      const Array<int32_t> last_parts = context_.zeros<int32_t>(vertices),
                           inherited = context_.allocate<int32_t>(count);
      const Array<int64_t> volumes = context_.allocate<int64_t>(count);
      device_.each(vertices, NumberParts{parts.data(), groups.data(), places.data(), totals.data(),
                                         joining.coarse.data(), joining.founders.data(), last_parts.data(),
                                         volumes.data()});
      device_.each(count,
                   Inherit{joining.founders.data(), groups.data(), last_parts.data(), inherited.data()});
      level = device_.join(std::move(level), joining.coarse, volumes);
      groups = inherited;
      joinings.push_back(joining);
    }
    groups = separate(level.vertices());
    for (; !joinings.empty(); joinings.pop_back()) {
      const auto& [coarse, founders] = joinings.back();
      const Array<int32_t> below = context_.allocate<int32_t>(coarse.size());
      device_.each(below.size(), HandDown{coarse.data(), founders.data(), groups.data(), below.data()});
      groups = below;
    }
    return groups;
  }

  Device device_;
  Context& context_;
  const FindCommunities& task_;
  Level graph_;
  double volume_ = 0;
};

}  // namespace weft::communities
