#include "core/sums/draws.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/errors.h"
#include "core/random.h"
#include "core/thread_pool.h"

namespace weft::sums {
namespace {

constexpr int64_t kMostParts = 64;
using Row = std::span<const int32_t>;

// Keeps the candidates that are in the row, or those that are not.
void filter(std::vector<int32_t>& candidates, Row row, bool absent) {
  size_t kept = 0;
  const int32_t *next = row.data(), *const end = next + row.size();
  const bool searches = row.size() > 8 * candidates.size();
  for (const int32_t vertex : candidates) {
    if (searches) next = std::lower_bound(next, end, vertex);
    while (next < end && *next < vertex) ++next;
    candidates[kept] = vertex;
    kept += (next < end && *next == vertex) != absent;
  }
  candidates.resize(kept);
}

class Drawer {
 public:
  explicit Drawer(const Draws& draws)
      : draws_(draws), levels_(static_cast<int>(draws.ranges.size() / 2)), links_(levels_) {
    for (const int32_t degree : draws.degrees)
      classes_.push_back(static_cast<uint8_t>(3 * std::log2(std::max(degree, 1))));
    for (const DrawnLink& link : draws.links) links_[link.level].push_back(link);
    double sum = 0;
    for (int32_t root = draws.ranges[0]; root < draws.ranges[1]; ++root)
      roots_.push_back(sum += draws.odds[cell(0, root)]);
  }

  void draw(int64_t number, std::vector<int32_t>& candidates, DrawSums& sums) const {
    if (roots_.empty()) return;
    RandomStream random(draws_.seed, number);
    std::array<int32_t, kMostDrawnLevels> picked;
    std::array<double, kMostDrawnLevels> factors;
    const auto root = std::upper_bound(roots_.begin(), roots_.end() - 1, random.uniform() * roots_.back());
    picked[0] = draws_.ranges[0] + static_cast<int32_t>(root - roots_.begin());
    factors[0] = roots_.back() / draws_.odds[cell(0, picked[0])];
    int level = 1;
    for (; level < levels_; ++level) {
      sums.work += list_candidates({picked.data(), static_cast<size_t>(level)}, candidates);
      if (candidates.empty()) break;
      double total = 0;
      for (const int32_t vertex : candidates) total += draws_.odds[cell(level, vertex)];
      // From the end, where the hubs are.
      double left = random.uniform() * total;
      size_t at = candidates.size() - 1;
      while (at > 0 && (left -= draws_.odds[cell(level, candidates[at])]) >= 0) --at;
      picked[level] = candidates[at];
      factors[level] = total / draws_.odds[cell(level, picked[level])];
    }
    double weight = level == levels_;
    while (level-- > 0) {
      ++sums.picks[cell(level, picked[level])];
      sums.later_squares[cell(level, picked[level])] += weight * weight;
      weight *= factors[level];
    }
    sums.weights += weight;
    sums.squares += weight * weight;
  }

 private:
  size_t cell(int level, int32_t vertex) const { return level * kDegreeClasses + classes_[vertex]; }

  // Returns the work that it took.
  double list_candidates(Row picked, std::vector<int32_t>& candidates) const {
    const size_t level = picked.size();
    const auto row_of = [&](const DrawnLink& link) {
      const int64_t row = int64_t{link.relation} * draws_.graph.columns + picked[link.earlier];
      return Row(draws_.graph.indices.data() + draws_.graph.host_offsets[row], draws_.graph.length(row));
    };
    const DrawnLink& shortest = *std::ranges::min_element(links_[level], {}, [&](const DrawnLink& link) {
      return link.absent ? SIZE_MAX : row_of(link).size();
    });
    const Row row = row_of(shortest);
    const auto from = std::ranges::lower_bound(row, draws_.ranges[2 * level]);
    candidates.assign(from, std::lower_bound(from, row.end(), draws_.ranges[2 * level + 1]));
    size_t work = 30 + candidates.size();
    for (const DrawnLink& link : links_[level]) {
      if (&link == &shortest) continue;
      work += 4 * candidates.size();
      filter(candidates, row_of(link), link.absent);
    }
    for (const int32_t taken : picked) {
      const auto found = std::ranges::lower_bound(candidates, taken);
      if (found != candidates.end() && *found == taken) candidates.erase(found);
    }
    return static_cast<double>(work);
  }

  const Draws& draws_;
  const int levels_;
  std::vector<std::vector<DrawnLink>> links_;
  std::vector<uint8_t> classes_;
  // The running sum of their odds.
  std::vector<double> roots_;
};

void check(const Draws& draws) {
  const Csr& graph = draws.graph;
  const int64_t levels = std::ssize(draws.ranges) / 2;
  bool sound = levels > 0 && levels <= kMostDrawnLevels && std::ssize(draws.degrees) == graph.columns &&
               graph.columns > 0 && std::ssize(draws.odds) == levels * kDegreeClasses &&
               draws.ranges[0] >= 0 && draws.ranges[1] <= graph.columns;
  int64_t reached = 1;
  for (const auto [level, earlier, relation, absent] : draws.links) {
    sound = sound && earlier >= 0 && earlier < level && level < levels && relation >= 0 &&
            relation < graph.rows / graph.columns;
    if (sound && !absent) reached |= int64_t{1} << level;
  }
  require(sound && reached == (int64_t{1} << levels) - 1, "The order of the draws is not well formed");
}

}  // namespace

DrawSums draw_embeddings(ThreadPool& pool, const Draws& draws) {
  check(draws);
  const Drawer drawer(draws);
  const std::vector<double> zeros(draws.odds.size());
  DrawSums all{0, 0, 0, zeros, zeros};
  const int64_t grain = divide_up(draws.count, kMostParts);
  std::vector<DrawSums> parts(kMostParts, all);
  pool.for_ranges(draws.count, grain, [&](int64_t begin, int64_t end, int) {
    std::vector<int32_t> candidates;
    DrawSums sums = all;
    for (int64_t at = begin; at < end; ++at) drawer.draw(draws.first + at, candidates, sums);
    parts[begin / grain] = std::move(sums);
  });
  for (const DrawSums& part : parts) {
    all.weights += part.weights, all.squares += part.squares, all.work += part.work;
    std::ranges::transform(all.picks, part.picks, all.picks.begin(), std::plus{});
    std::ranges::transform(all.later_squares, part.later_squares, all.later_squares.begin(), std::plus{});
  }
  return all;
}

}  // namespace weft::sums
