#include "core/generate/workloads.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>
#include <vector>

#include "core/random.h"
#include "core/thread_pool.h"

namespace weft {
namespace {

// Each purpose draws from a seed of its own.
enum Purpose : uint64_t { kUserWeights, kItemWeights, kUserFactors, kItemFactors, kPairs, kShuffle };

double normal(RandomStream& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

template <class Draw>
Array<double> draw_each(int64_t count, uint64_t seed, Purpose purpose, Draw&& draw) {
  const Array<double> drawn = host_array<double>(count);
  RandomStream random(seed, purpose);
  for (double& value : drawn) value = draw(random);
  return drawn;
}

Array<int32_t> shuffled_ids(int32_t count, uint64_t seed) {
  const Array<int32_t> ids = host_array<int32_t>(count);
  std::iota(ids.begin(), ids.end(), 0);
  RandomStream random(seed, kShuffle);
  for (int64_t last = count - 1; last > 0; --last) std::swap(ids[last], ids[random.below(last + 1)]);
  return ids;
}

double sum_of(const Array<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Draws an index in proportion to its weight, in constant time (Walker's alias method).
class WeightedDraw {
 public:
  explicit WeightedDraw(const Array<double>& weights)
      : keep_(host_array<double>(weights.size())), alias_(host_array<int32_t>(weights.size())) {
    const double scale = static_cast<double>(weights.size()) / sum_of(weights);
    std::vector<int32_t> light, heavy;
    for (int32_t at = 0; at < weights.size(); ++at) {
      alias_[at] = at;
      ((keep_[at] = weights[at] * scale) < 1 ? light : heavy).push_back(at);
    }
    while (!light.empty() && !heavy.empty()) {
      const int32_t small = light.back(), large = heavy.back();
      light.pop_back();
      alias_[small] = large;
      if ((keep_[large] -= 1 - keep_[small]) >= 1) continue;
      heavy.pop_back();
      light.push_back(large);
    }
  }

  int32_t operator()(RandomStream& random) const {
    const double point = random.uniform() * static_cast<double>(keep_.size());
    const auto slot = static_cast<int32_t>(point);
    return point - slot < keep_[slot] ? slot : alias_[slot];
  }

 private:
  Array<double> keep_;
  Array<int32_t> alias_;
};

// A user who draws n times from the items' weights ends with distinct(n) = Σ 1 − exp(−n·share) of them.
// Scales the users' draws until those add up to the ratings wanted, and returns where each user's rows begin.
Array<int64_t> plan_degrees(const Array<double>& user_weights, const Array<double>& item_weights,
                            int64_t ratings) {
  constexpr int kSteps = 256;
  constexpr double kStepsPerDoubling = 8;
  const double item_total = sum_of(item_weights);
  std::vector<double> table(kSteps + 1, 0.0);
  for (int step = 0; step <= kSteps; ++step) {
    const double draws = std::exp2(step / kStepsPerDoubling) - 1;
    for (const double weight : item_weights) table[step] -= std::expm1(-draws * weight / item_total);
  }
  const double most = 0.9 * static_cast<double>(item_weights.size());
  const auto distinct = [&](double draws) {
    const double step = std::min(std::log2(draws + 1) * kStepsPerDoubling, kSteps - 1.0);
    return std::min(most, std::lerp(table[static_cast<int>(step)], table[static_cast<int>(step) + 1],
                                    step - std::floor(step)));
  };
  double low = 0, high = 64 * static_cast<double>(ratings) / sum_of(user_weights), total = 0;
  for (int round = 0; round < 24; ++round) {
    const double middle = (low + high) / 2;
    total = 0;
    for (const double weight : user_weights) total += distinct(weight * middle);
    (total < static_cast<double>(ratings) ? low : high) = middle;
  }
  const Array<int64_t> offsets = host_array<int64_t>(user_weights.size() + 1);
  std::vector<double> running(user_weights.size());
  total = 0;
  for (int64_t user = 0; user < user_weights.size(); ++user)
    running[user] = total += distinct(user_weights[user] * high);
  require(total >= 0.999 * static_cast<double>(ratings), "Too many ratings for so few users and items");
  for (int64_t user = 0; user < user_weights.size(); ++user) {
    offsets[user + 1] = std::llround(running[user] / total * static_cast<double>(ratings));
  }
  return offsets;
}

template <class Rate>
PairList draw_pairs(ThreadPool& pool, RatingsShape shape, uint64_t seed, const Array<double>& user_weights,
                    const Array<double>& item_weights, Rate&& rate) {
  require(shape.items >= 16 && shape.ratings <= int64_t{shape.users} * shape.items / 4,
          "Too many ratings for so few users and items");
  const Array<int64_t> offsets = plan_degrees(user_weights, item_weights, shape.ratings);
  const WeightedDraw draw_item(item_weights);
  const Array<int32_t> users = host_array<int32_t>(shape.ratings), items = host_array<int32_t>(shape.ratings);
  const Array<float> values = host_array<float>(shape.ratings);
  pool.for_ranges(shape.users, 1024, [&](int64_t begin, int64_t end, int) {
    const Array<int32_t> taken_by = host_array<int32_t>(shape.items);
    for (auto user = static_cast<int32_t>(begin); user < end; ++user) {
      RandomStream random(random_bits(seed, kPairs), user);
      for (int64_t at = offsets[user]; at < offsets[user + 1];) {
        const int32_t item = draw_item(random);
        if (std::exchange(taken_by[item], user + 1) != user + 1) items[at++] = item;
      }
      std::sort(items.data() + offsets[user], items.data() + offsets[user + 1]);
      for (int64_t at = offsets[user]; at < offsets[user + 1]; ++at) {
        users[at] = user;
        values[at] = rate(user, items[at], random);
      }
    }
  });
  return {shape.users, shape.items, users, items, values};
}

template <class Draw>
PairList draw_edges(ThreadPool& pool, int scale, uint64_t seed, Draw&& draw) {
  const int32_t vertices = int32_t{1} << scale;
  const int64_t draws = int64_t{16} << scale;
  const Array<int32_t> from = host_array<int32_t>(draws), to = host_array<int32_t>(draws);
  pool.for_ranges(draws, 1 << 16, [&](int64_t begin, int64_t end, int) {
    RandomStream random(random_bits(seed, kPairs), begin);
    for (int64_t at = begin; at < end; ++at) std::tie(from[at], to[at]) = draw(random);
  });
  return {vertices, vertices, from, to, {}};
}

}  // namespace

PairList netflix_shaped(ThreadPool& pool, RatingsShape shape, uint64_t seed) {
  constexpr int kRank = 16;
  constexpr double kLargestShare = 0.004;
  const auto log_normal = [](double sigma) {
    return [sigma](RandomStream& random) { return std::exp(sigma * normal(random)); };
  };
  const Array<double> user_weights = draw_each(shape.users, seed, kUserWeights, log_normal(1.25));
  const Array<double> item_weights = draw_each(shape.items, seed, kItemWeights, log_normal(2.0));
  const double cap = kLargestShare * sum_of(item_weights);
  for (double& weight : item_weights) weight = std::min(weight, cap);

  const auto factor = [](RandomStream& random) { return 0.42 * normal(random); };
  const Array<double> x = draw_each(int64_t{shape.users} * kRank, seed, kUserFactors, factor);
  const Array<double> y = draw_each(int64_t{shape.items} * kRank, seed, kItemFactors, factor);
  return draw_pairs(
      pool, shape, seed, user_weights, item_weights, [&](int64_t user, int64_t item, RandomStream& random) {
        const double taste =
            std::inner_product(&x[user * kRank], &x[user * kRank] + kRank, &y[item * kRank], 0.0);
        return static_cast<float>(std::clamp(std::round(3.6 + taste + 0.75 * normal(random)), 1.0, 5.0));
      });
}

PairList power_law(ThreadPool& pool, RatingsShape shape, uint64_t seed) {
  const auto weights = [seed](int32_t count, double exponent) {
    const Array<int32_t> ranks = shuffled_ids(count, seed);
    const Array<double> result = host_array<double>(count);
    for (int32_t at = 0; at < count; ++at) result[at] = std::pow(ranks[at] + 10.0, exponent);
    return result;
  };
  return draw_pairs(
      pool, shape, seed, weights(shape.users, -0.6), weights(shape.items, -0.9),
      [](int64_t, int64_t, RandomStream& random) { return static_cast<float>(1 + random.below(5)); });
}

PairList rmat(ThreadPool& pool, int scale, uint64_t seed) {
  const Array<int32_t> ids = shuffled_ids(int32_t{1} << scale, seed);
  return draw_edges(pool, scale, seed, [&](RandomStream& random) {
    int32_t row = 0, column = 0;
    for (int level = 0; level < scale; ++level) {
      const double point = random.uniform();
      const int quadrant = (point >= 0.57) + (point >= 0.76) + (point >= 0.95);
      row = row << 1 | quadrant >> 1;
      column = column << 1 | (quadrant & 1);
    }
    return std::pair(ids[row], ids[column]);
  });
}

PairList planted_graph(ThreadPool& pool, int scale, uint64_t seed) {
  const Array<int32_t> ids = shuffled_ids(int32_t{1} << scale, seed);
  return draw_edges(pool, scale, seed, [&](RandomStream& random) {
    const int64_t row = random.below(ids.size()), other = random.below(ids.size());
    return std::pair(ids[row], ids[random.uniform() < 0.7 ? row ^ (other & 255) : other]);
  });
}

PairList uniform_graph(ThreadPool& pool, int scale, uint64_t seed) {
  return draw_edges(pool, scale, seed, [&](RandomStream& random) {
    const auto row = static_cast<int32_t>(random.bits() >> (64 - scale));
    return std::pair(row, static_cast<int32_t>(random.bits() >> (64 - scale)));
  });
}

}  // namespace weft
