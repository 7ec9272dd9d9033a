#include "core/frequent/batch.h"

#include <algorithm>
#include <tuple>

namespace weft::frequent {
namespace {

// For each vertex of a pattern: its part, and where that part's bitmap begins among the pattern's.
struct Layout {
  uint8_t parts[kMostVertices];
  int32_t starts[kMostVertices];
  Set leaders = 0;
  int32_t part_count = 0, words = 0;

  Layout(const LabelledGraph& graph, const Known& known) {
    for (int vertex = 0; vertex < known.shape.size; ++vertex) {
      const int leader = known.orbits[vertex];
      if (leader == vertex) {
        leaders |= only(vertex);
        parts[vertex] = static_cast<uint8_t>(part_count++);
        starts[vertex] = words;
        words += graph.labels[known.shape.labels[vertex]].words();
      } else {
        parts[vertex] = parts[leader];
        starts[vertex] = starts[leader];
      }
    }
  }
};

// What a vertex cannot stand for in a smaller pattern, it cannot in this one.
void inherit(const LabelledGraph& graph, const Candidate& candidate, const Layout& layout,
             uint32_t* refuted) {
  for (const auto& [known, places] : candidate.sources) {
    if (known->refuted.empty()) continue;
    const Layout theirs(graph, *known);
    for (int vertex = 0; vertex < known->shape.size; ++vertex) {
      const uint32_t* source = known->refuted.data() + theirs.starts[vertex];
      uint32_t* target = refuted + layout.starts[places[vertex]];
      const int32_t words = graph.labels[known->shape.labels[vertex]].words();
      for (int32_t word = 0; word < words; ++word) target[word] |= source[word];
    }
  }
}

// Puts first whatever is likeliest to fail: a vertex that closes a cycle, then one on a cycle, and then the
// nearest to the root. A root that has a dead end on one side is so refuted before the other side is
// explored.
class Planner {
 public:
  Planner(const Candidate& candidate, const Layout& layout)
      : shape_(candidate.shape), orbits_(candidate.orbits), layout_(layout), leaves_(shape_.leaves()) {
    for (int vertex = 0; vertex < shape_.size; ++vertex) neighbours_[vertex] = shape_.neighbours(vertex);
  }

  void plan(int root, Part& part, Level* levels, Tie* ties) const {
    VertexMap order, level_of, hops{};
    Set placed = 0, reached = 0, placed_edges = 0;
    uint8_t tie_count = 0;
    part.levels = static_cast<uint8_t>(shape_.size);
    part.first_leaf = static_cast<uint8_t>(shape_.size - count_ones(leaves_ & ~only(root)));
    for (int depth = 0; depth < shape_.size; ++depth) {
      const Set open = reached & ~placed;
      const int vertex = depth == 0                ? root
                         : depth < part.first_leaf ? pick(open & ~leaves_, placed_edges, hops)
                                                   : first_of(open);
      order[depth] = static_cast<uint8_t>(vertex);
      level_of[vertex] = static_cast<uint8_t>(depth);
      Level& level = levels[depth] = {layout_.parts[vertex], tie_count, 0, 0};
      for (const int at : Members{shape_.incident[vertex] & placed_edges}) {
        const int other = shape_.edges[at].other(vertex);
        ties[tie_count++] = {level_of[other], static_cast<uint8_t>(shape_.edges[at].relation_from(other))};
        ++level.ties;
      }
      if (depth < part.first_leaf) level.twin = twin_of(order, depth, placed);
      for (const int other : Members{neighbours_[vertex] & ~reached & ~placed})
        hops[other] = static_cast<uint8_t>(hops[vertex] + 1);
      placed |= only(vertex);
      reached |= neighbours_[vertex];
      placed_edges |= shape_.incident[vertex];
    }
  }

 private:
  int pick(Set open, Set placed_edges, const VertexMap& hops) const {
    const auto urgency = [&](int vertex) {
      const Set tied = shape_.incident[vertex] & placed_edges;
      return std::tuple(std::has_single_bit(tied) ? 1 : count_ones(tied), has(shape_.cyclic, vertex),
                        -hops[vertex]);
    };
    int best = first_of(open);
    for (const int vertex : Members{open & ~only(best)})
      if (urgency(vertex) > urgency(best)) best = vertex;
    return best;
  }

  // The latest level that a symmetry swaps with this one while it moves no level before the two.
  uint8_t twin_of(const VertexMap& order, int depth, Set before) const {
    const int vertex = order[depth];
    for (int level = depth - 1; level > 0; --level) {
      const int other = order[level];
      before &= ~only(other);
      if (orbits_[other] != orbits_[vertex] || (neighbours_[other] ^ neighbours_[vertex]) & before) continue;
      VertexMap map;
      for (const int fixed : Members{before}) map[fixed] = static_cast<uint8_t>(fixed);
      map[other] = order[depth];
      if (find_isomorphism(shape_, shape_, map, before | only(other))) return static_cast<uint8_t>(level);
    }
    return 0;
  }

  const Shape& shape_;
  const VertexMap& orbits_;
  const Layout& layout_;
  Set leaves_, neighbours_[kMostVertices];
};

void fill(Batch& batch, const LabelledGraph& graph, const Candidate& candidate, int32_t pattern) {
  const Layout layout(graph, candidate);
  const int32_t first_part = batch.first_parts[pattern], first_word = batch.first_words[pattern];
  inherit(graph, candidate, layout, &batch.refuted[first_word]);
  int32_t& ceiling = batch.ceilings[pattern] = candidate.support;
  for (const int vertex : Members{layout.leaders}) {
    const LabelRange range = graph.labels[candidate.shape.labels[vertex]];
    const int32_t at = first_part + layout.parts[vertex], start = first_word + layout.starts[vertex];
    batch.parts[at] = {start - range.first_word(), range.low, range.high, pattern, first_part, 0, 0};
    int32_t left = range.size();
    for (const uint32_t word : std::span(&batch.refuted[start], range.words())) left -= count_ones(word);
    batch.tallies[at].unrefuted = left;
    ceiling = std::min(ceiling, left);
  }
  if (ceiling < batch.ledger.threshold) return;
  const Planner planner(candidate, layout);
  for (const int vertex : Members{layout.leaders}) {
    const int64_t at = first_part + layout.parts[vertex], start = at * batch.ledger.stride;
    planner.plan(vertex, batch.parts[at], &batch.levels[start], &batch.ties[start]);
  }
}

}  // namespace

Batch::Batch(ThreadPool& pool, const LabelledGraph& graph, std::span<const Candidate> candidates,
             int32_t threshold, int64_t most_words) {
  for (const Candidate& candidate : candidates) {
    const Layout layout(graph, candidate);
    if (first_words.size() > 1 && int64_t{first_words.back()} + layout.words > most_words) break;
    first_parts.push_back(first_parts.back() + layout.part_count);
    first_words.push_back(first_words.back() + layout.words);
  }
  const int32_t stride = candidates[0].shape.edge_count + 1;
  parts = host_array<Part>(first_parts.back());
  levels = host_array<Level>(parts.size() * stride);
  ties = host_array<Tie>(levels.size());
  refuted = host_array<uint32_t>(first_words.back());
  confirmed = host_array<uint32_t>(refuted.size());
  tallies = host_array<Tally>(parts.size());
  ceilings = host_array<int32_t>(std::ssize(first_parts) - 1);
  ledger = {graph.rows.view(), threshold,      stride,           parts.data(),   levels.data(),
            ties.data(),       refuted.data(), confirmed.data(), tallies.data(), ceilings.data()};
  pool.for_ranges(size(), 16, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) fill(*this, graph, candidates[at], static_cast<int32_t>(at));
  });
}

bool Batch::is_settled(int64_t pattern) const {
  for (int32_t part = first_parts[pattern]; part < first_parts[pattern + 1]; ++part)
    if (ledger.wants(part)) return false;
  return true;
}

std::span<const uint32_t> Batch::refuted_of(int64_t pattern) const {
  return {refuted.data() + first_words[pattern], refuted.data() + first_words[pattern + 1]};
}

}  // namespace weft::frequent
