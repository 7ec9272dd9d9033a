// A warp takes 32 users through all the items. Tensor cores give each pair's cosine in float16, which with
// its rounding error bounds the score from above. Only a pair whose bound beats the worst of its user's list
// is scored in float32, so the lists are those of float32 alone. Lists soon get hard to enter, so the cost is
// that of the float16 product, and no users × items matrix ever exists.
#include "core/best_list.h"
#include "cuda/launch.cuh"
#include "cuda/tensor_core.cuh"

namespace weft {
namespace cuda {
namespace {

// The lines and the terms of a Fragment.
constexpr int kSide = 16;
constexpr int kThreads = 128, kGroupsAhead = 4;
// A slice must be long beside its lists, or filling them would be all its work.
constexpr int64_t kMostSlices = 16, kItemsForAPlace = 64, kSliceBytes = 1 << 25;
// Each of two unit vectors is rounded by 2^−11. The rest covers the sums, for up to kMaxFactors terms.
constexpr float kCosineError = 0x1.8p-10f;
// Training shrinks the factors of a user who shares no item with the rest until they are denormal. Rounding
// then decides their scores, no bound can tell the items apart, and one lane would score them all.
constexpr float kNegligibleFactor = 0x1p-110f;

// Vectors scaled to length 1, as fragments: by group of kSide lines, then by step, then by lane.
struct UnitVectors {
  uint4* fragments;
  // For each line, its length and an upper bound on what is added to its scores.
  float2* scales;
  int64_t first, count;
  int steps;

  __device__ Fragment fragment(int64_t group, int step) const {
    const uint4 words = fragments[(group * steps + step) * kWarp + lane_id()];
    return {{words.x, words.y, words.z, words.w}};
  }

  // With few users there are too few warps to hide the wait for a group.
  __device__ void prefetch(int64_t group) const {
    const void* line = scales + group * kSide;
    if (lane_id() < 4 * steps && lane_id() < kWarp - 1)
      line = fragments + group * steps * kWarp + 8 * lane_id();
    asm volatile("prefetch.L1 [%0];" ::"l"(line));
  }
};

// A warp packs a group. Lines past the end, and items that are not allowed, get a bias of −∞.
__global__ void pack_units(TopItems request, UnitVectors packed, bool users) {
  const int64_t group = global_thread() / kWarp;
  if (group >= round_up<int64_t>(packed.count, kWarp) / kSide) return;
  const Model& model = request.model;
  const int factors = model.factors;
  const float* rows[2];
  float largest[2], shrink[2];
  for (int half = 0; half < 2; ++half) {
    const int64_t line = group * kSide + half * 8 + lane_id() / 4, code = packed.first + line;
    const bool real = line < packed.count && (users || !request.allowed || request.allowed[code]);
    const float* row = rows[half] = !real   ? nullptr
                                    : users ? request.factors_of(code)
                                            : model.items.factors + code * factors;
    // Dividing by the largest term first keeps the squares of any floats in range.
    float most = 0, squares = 0;
    for (int at = lane_id() % 4; real && at < factors; at += 4) most = fmaxf(most, fabsf(row[at]));
    for (int distance = 1; distance < 4; distance *= 2)
      most = fmaxf(most, __shfl_xor_sync(kAllLanes, most, distance));
    for (int at = lane_id() % 4; most > 0 && at < factors; at += 4)
      squares += (row[at] / most) * (row[at] / most);
    const float stretch = sqrtf(warp_sum<4>(squares));
    largest[half] = most;
    shrink[half] = 1 / stretch;
    const float bias = !real ? -INFINITY : !users && model.items.biases ? model.items.biases[code] : 0;
    if (lane_id() % 4 == 0)
      packed.scales[line] = {users && most < kNegligibleFactor ? 0 : __fmul_ru(most, stretch),
                             real ? bias + summing_error(factors) * fabsf(bias) : bias};
  }
  const auto pair_at = [&](int half, int at) {
    const auto unit = [&](int term) {
      return largest[half] > 0 && term < factors ? rows[half][term] / largest[half] * shrink[half] : 0;
    };
    return round_pair(unit(at), unit(at + 1));
  };
  for (int step = 0; step < packed.steps; ++step) {
    const int low = step * kSide + lane_id() % 4 * 2, high = low + 8;
    packed.fragments[(group * packed.steps + step) * kWarp + lane_id()] = {
        pair_at(0, low), pair_at(1, low), pair_at(0, high), pair_at(1, high)};
  }
}

// Walks along the items that a user may not be given, as the groups go by. A model scores those highly, so
// they would be most of the candidates.
class Skipped {
 public:
  __device__ Skipped(const TopItems& request, int64_t list) {
    if (!request.skip.offsets) return;
    const int64_t* bounds = request.skip.offsets + request.users[list];
    next_ = request.skip.indices + bounds[0];
    left_ = static_cast<int>(bounds[1] - bounds[0]);
  }

  // A bit for each of the kSide items from `first` on, which must rise from call to call.
  __device__ uint32_t among(int64_t first) {
    for (int stride = left_ / 2; stride >= kSide; stride /= 2) {
      if (next_[kSide] >= first) break;
      if (next_[stride] < first) next_ += stride, left_ -= stride;
    }
    uint32_t bits = 0;
    for (; left_ > 0 && *next_ < first + kSide; ++next_, --left_)
      bits |= *next_ < first ? 0 : 1u << (*next_ - first);
    return bits;
  }

 private:
  const int32_t* next_ = nullptr;
  int left_ = 0;
};

// The items that passed one user's screen. Scoring them takes a lane long, so they wait until many lanes have
// some.
class Candidates {
 public:
  static constexpr int kRoom = 8;

  __device__ explicit Candidates(uint32_t (&store)[kRoom][kThreads]) : store_(store) {}

  __device__ bool is_full() const { return count_ == kRoom; }
  // `passed` has a bit for each item of the group.
  __device__ void add(int group, uint32_t passed) {
    if (passed) store_[count_++][threadIdx.x] = group << kSide | passed;
  }

  __device__ void offer(const TopItems& request, int64_t list, const UnitVectors& items) {
    const Model& model = request.model;
    const BestList best(request, list);
    const float* x = request.factors_of(list);
    constexpr uint32_t kItemBits = (1 << kSide) - 1;
    for (uint32_t word = 0; count_ > 0 || (word & kItemBits); word &= word - 1) {
      if (!(word & kItemBits)) word = store_[--count_][threadIdx.x];
      const int64_t line = (word >> kSide) * kSide + __ffs(word) - 1, item = items.first + line;
      if (line >= items.count) continue;
      const float* y = model.items.factors + item * model.factors;
      float score = model.items.biases ? model.items.biases[item] : 0;
#pragma unroll 16
      for (int at = 0; at < model.factors; ++at) score = fmaf(x[at], y[at], score);
      const auto code = static_cast<int32_t>(item);
      if (best.would_take(code, score) && (!request.allowed || request.allowed[code]))
        best.replace_worst(code, score);
    }
  }

 private:
  uint32_t (&store_)[kRoom][kThreads];
  int count_ = 0;
};

// Few users would leave most of the card idle, so they go through several slices of the items at once. Each
// slice after the first keeps lists of its own, which `finish_lists` merges.
struct Slices {
  int count;
  int32_t* items;
  float* scores;

  __device__ TopItems with_lists_of(int slice, TopItems request) const {
    if (slice == 0) return request;
    const int64_t start = int64_t{slice - 1} * request.count * request.k;
    request.items = items + start;
    request.scores = scores + start;
    return request;
  }
};

__global__ void finish_lists(TopItems request, Slices slices) {
  const int64_t list = global_thread();
  if (list >= request.count) return;
  const BestList best(request, list);
  for (int slice = 1; slice < slices.count; ++slice) {
    const TopItems part = slices.with_lists_of(slice, request);
    for (int64_t at = list * request.k; at < (list + 1) * request.k; ++at) {
      if (part.items[at] >= 0 && best.would_take(part.items[at], part.scores[at]))
        best.replace_worst(part.items[at], part.scores[at]);
    }
  }
  best.finish(request.offset_of(list));
}

// The users' first `Held` steps stay in registers. Each lane keeps the list of one user, and screens a
// quarter of the items for four: those of the lines `lane / 4 + 8 n`.
template <int Held>
__global__ void __launch_bounds__(kThreads)
    rank_items(TopItems whole, Slices slices, UnitVectors users, UnitVectors items) {
  const int slice = blockIdx.x % slices.count;
  const TopItems request = slices.with_lists_of(slice, whole);
  const int64_t own = int64_t{blockIdx.x / slices.count} * kThreads + threadIdx.x,
                first_line = own - lane_id();
  if (first_line >= users.count) return;
  const int line = lane_id() / 4, pair = lane_id() % 4;
  const bool real = own < users.count;
  const BestList best(request, users.first + (real ? own : 0));
  if (real && items.first == 0) best.clear();

  Fragment held[2][Held + 1];
#pragma unroll
  for (int step = 0; step < Held; ++step) {
    for (int half = 0; half < 2; ++half) held[half][step] = users.fragment(first_line / kSide + half, step);
  }
  const float own_length = users.scales[own].x;
  float lengths[4], worsts[4], bars[4];
  const auto share = [&](float mine, float(&theirs)[4]) {
#pragma unroll
    for (int n = 0; n < 4; ++n) theirs[n] = __shfl_sync(kAllLanes, mine, line + 8 * n);
  };
  const auto share_bars = [&] {
    share(real ? best.worst_score() : INFINITY, worsts);
#pragma unroll
    for (int n = 0; n < 4; ++n) bars[n] = worsts[n] - (lengths[n] > 0 ? kUnderflowError : 0);
  };
  share(own_length, lengths);
  share_bars();

  __shared__ uint32_t store[Candidates::kRoom][kThreads];
  Candidates waiting(store);
  Skipped skipped(request, users.first + (real ? own : 0));
  const auto groups = static_cast<int>(divide_up<int64_t>(items.count, kSide));
  const int end = groups * (slice + 1) / slices.count;
  for (int group = groups * slice / slices.count; group < end; ++group) {
    items.prefetch(min(group + kGroupsAhead, groups - 1));
    // By half of the users, then by half of the items.
    float cosines[2][2][4];
#pragma unroll
    for (int cell = 0; cell < 16; ++cell) cosines[cell / 8][cell / 4 % 2][cell % 4] = kCosineError;
    const auto add = [&](int half, const Fragment& x, const Fragment& y) {
      multiply_add(cosines[half][0], x, y.words[0], y.words[2]);
      multiply_add(cosines[half][1], x, y.words[1], y.words[3]);
    };
#pragma unroll
    for (int step = 0; step < Held; ++step) {
      const Fragment y = items.fragment(group, step);
      add(0, held[0][step], y);
      add(1, held[1][step], y);
    }
    for (int step = Held; step < items.steps; ++step) {
      const Fragment y = items.fragment(group, step);
      add(0, users.fragment(first_line / kSide, step), y);
      add(1, users.fragment(first_line / kSide + 1, step), y);
    }

    float2 scales[4];
#pragma unroll
    for (int at = 0; at < 4; ++at) scales[at] = items.scales[group * kSide + at / 2 * 8 + 2 * pair + at % 2];
    // Written so that a bound that is not a number passes.
    const auto passes = [&](int n, int at) {
      const float cosine = cosines[n / 2][at / 2][n % 2 * 2 + at % 2];
      return !(fmaf(cosine * scales[at].x, lengths[n], scales[at].y) <= bars[n]);
    };
    bool any = false;
#pragma unroll
    for (int cell = 0; cell < 16; ++cell) any |= passes(cell / 4, cell % 4);
    if (!__any_sync(kAllLanes, any)) continue;

    unsigned candidates = 0;
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      unsigned passed = 0;
#pragma unroll
      for (int at = 0; at < 4; ++at) {
        // Factors that training has shrunk to nothing give millions of scores of exactly 0.
        const bool is_bias_alone = __fmul_rn(scales[at].x, lengths[n]) == 0;
        const bool may_enter = is_bias_alone ? scales[at].y > worsts[n] : passes(n, at);
        passed |= unsigned{may_enter} << (at / 2 * 8 + 2 * pair + at % 2);
      }
      passed = __shfl_sync(kAllLanes, warp_sum<4>(passed), lane_id() % 8 * 4);
      if (lane_id() / 8 == n) candidates = passed;
    }
    if (real && candidates) waiting.add(group, candidates & ~skipped.among(items.first + group * kSide));
    if (!__any_sync(kAllLanes, waiting.is_full())) continue;
    if (real) waiting.offer(request, users.first + own, items);
    share_bars();
  }
  if (real) waiting.offer(request, users.first + own, items);
}

// Room for a run of lines, which holds one run after another.
class UnitStore {
 public:
  UnitStore(Context& context, int64_t wanted, int steps)
      : lines(std::max<int64_t>(context.affordable(round_up<int64_t>(wanted, kWarp) * line_bytes(steps), 3) /
                                    line_bytes(steps) / kWarp,
                                1) *
              kWarp),
        steps_(steps),
        fragments_(context.allocate<uint4>(lines / kSide * steps * kWarp)),
        scales_(context.allocate<float2>(lines)) {}

  const int64_t lines;

  UnitVectors pack(Context& context, const TopItems& request, bool users, int64_t first) const {
    const int64_t count = std::min(lines, (users ? request.count : request.model.item_count) - first);
    const UnitVectors packed{fragments_.data(), scales_.data(), first, count, steps_};
    launch(context, pack_units, grid_for(round_up<int64_t>(count, kWarp) / kSide * kWarp), request, packed,
           users);
    return packed;
  }

 private:
  static int64_t line_bytes(int steps) { return steps * kSide * 2 + 8; }

  const int steps_;
  const Array<uint4> fragments_;
  const Array<float2> scales_;
};

}  // namespace
}  // namespace cuda

void top_items(cuda::Context& context, const TopItems& request) {
  using namespace cuda;
  const int needed = divide_up(request.model.factors, kSide);
  const int held = needed == 0 ? 0 : needed <= 2 ? 2 : needed <= 4 ? 4 : 8, steps = std::max(needed, held);
  const auto kernel = held == 0   ? rank_items<0>
                      : held == 2 ? rank_items<2>
                      : held == 4 ? rank_items<4>
                                  : rank_items<8>;
  // A launch fills the card once. Its items stay in the second-level cache, and their groups number under
  // 2^16.
  const int64_t resident = resident_blocks(context, kernel, kThreads);
  const UnitStore users(context, std::min<int64_t>(request.count, resident * kThreads), steps);
  const UnitStore items(
      context, std::min<int64_t>(request.model.item_count, (1 << 22) / (kSide * steps + request.k + 16)),
      steps);
  const int64_t places = std::max<int64_t>(int64_t{request.count} * request.k, 1);
  const auto slice_count = static_cast<int>(std::max<int64_t>(
      std::min({kMostSlices, resident * kThreads / round_up<int64_t>(request.count + 1, kThreads),
                items.lines / (kItemsForAPlace * request.k),
                1 + context.affordable(kSliceBytes, 3) / (8 * places)}),
      1));
  const Array<int32_t> slice_items = context.allocate<int32_t>((slice_count - 1) * places);
  const Array<float> slice_scores = context.allocate<float>((slice_count - 1) * places);
  const Slices slices{slice_count, slice_items.data(), slice_scores.data()};
  for (int64_t user = 0; user < request.count; user += users.lines) {
    const UnitVectors some_users = users.pack(context, request, true, user);
    // With no items, one launch still empties the lists.
    for (int64_t item = 0; item == 0 || item < request.model.item_count; item += items.lines) {
      context.throw_if_cancelled();
      launch(context, kernel, {slice_count * divide_up<int64_t>(some_users.count, kThreads), kThreads},
             request, slices, some_users, items.pack(context, request, false, item));
      context.synchronize();
    }
  }
  launch(context, finish_lists, grid_for(request.count, kThreads), request, slices);
}

}  // namespace weft
