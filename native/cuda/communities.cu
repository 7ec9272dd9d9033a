// The two parts of core/communities/leiden.h that read whole rows. A warp takes a piece of a row, and sums
// its links in shared memory. The pieces of a long row then add theirs to one table, and each weighs the sums
// that it leaves there: the last to add to a link sees all of it, so nothing need wait for the others.
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "core/communities/leiden.h"
#include "core/sampling/steps.h"
#include "cuda/on_card.cuh"

namespace weft::cuda {
namespace {

using namespace communities;

constexpr int kEntriesOfLane = 4, kPiece = kEntriesOfLane * kWarp, kWarps = 8;

struct RowPiece {
  int32_t vertex, number;
};

// Where a vertex's pieces and its table begin within its batch's, or how many a batch has.
struct Room {
  int64_t pieces, slots;
};

// An empty slot has the key 0, so a key is its group and 1.
struct Slot {
  int32_t key;
  int64_t sum;
};

__device__ int64_t slots_for(const LevelView& level, int32_t v) {
  return level.length(v) > kPiece ? 2 * min(level.length(v), int64_t{level.vertices}) : 0;
}

__global__ void claim_room(LevelView level, Dealing dealing, Room* of_batches, Room* of_vertices) {
  const int64_t v = global_thread();
  if (v >= level.vertices || level.length(v) == 0) return;
  Room& batch = of_batches[dealing.batch_of(v)];
  const int64_t slots = slots_for(level, v);
  of_vertices[v] = {add_shared(&batch.pieces, divide_up<int64_t>(level.length(v), kPiece)),
                    slots > 0 ? add_shared(&batch.slots, slots) : 0};
}

__global__ void list_pieces(LevelView level, Dealing dealing, const int64_t* firsts, const Room* rooms,
                            RowPiece* pieces) {
  const int64_t v = global_thread();
  if (v >= level.vertices) return;
  for (int32_t number = 0; int64_t{number} * kPiece < level.length(v); ++number)
    pieces[firsts[dealing.batch_of(v)] + rooms[v].pieces + number] = {static_cast<int32_t>(v), number};
}

// Shared memory adds only 32 bits at a time.
struct WarpTable {
  int32_t keys[2 * kPiece];
  uint32_t low[2 * kPiece], high[2 * kPiece];

  __device__ void clear(int slots) {
    for (int slot = lane_id(); slot < slots; slot += kWarp) keys[slot] = low[slot] = high[slot] = 0;
  }

  // Returns the slot to the one lane that opened it, and `kNone` to the others.
  __device__ int add(int slots, int32_t group, uint64_t weight) {
    int slot = __umulhi(group * 0x9e3779b1u, slots), held;
    while ((held = atomicCAS(keys + slot, 0, group + 1)) != 0 && held != group + 1)
      slot = slot + 1 == slots ? 0 : slot + 1;
    const uint64_t before = atomicAdd(low + slot, static_cast<uint32_t>(weight));
    if (const auto carried = static_cast<uint32_t>((before + weight) >> 32)) atomicAdd(high + slot, carried);
    return held == 0 ? slot : kNone;
  }

  __device__ int64_t sum(int slot) const { return int64_t{high[slot]} << 32 | low[slot]; }
};

// Returns the sum so far.
__device__ int64_t add_to_row(Slot* table, uint32_t slots, int32_t group, int64_t weight) {
  uint32_t slot = __umulhi(mix_word(group), slots);
  for (int32_t held; (held = atomicCAS(&table[slot].key, 0, group + 1)) != 0 && held != group + 1;)
    slot = slot + 1 == slots ? 0 : slot + 1;
  return add_shared(&table[slot].sum, weight) + weight;
}

__global__ void __launch_bounds__(kWarps* kWarp)
    choose(Moves moves, const RowPiece* pieces, int64_t count, const Room* rooms, Slot* row_tables) {
  __shared__ WarpTable tables[kWarps];
  if (global_thread() / kWarp >= count) return;
  const auto [v, number] = pieces[global_thread() / kWarp];
  if (!moves.awake[v]) return;
  const LevelView& level = moves.level;
  const int64_t first = level.starts[v] + int64_t{number} * kPiece;
  const auto length = static_cast<int>(min(level.ends[v] - first, int64_t{kPiece}));
  int32_t groups[kEntriesOfLane];
  int64_t weights[kEntriesOfLane];
#pragma unroll
  for (int turn = 0; turn < kEntriesOfLane; ++turn) {
    const int at = turn * kWarp + lane_id();
    weights[turn] = 0;
    if (at >= length) continue;
    const int32_t other = level.indices[first + at];
    groups[turn] = moves.groups[other];
    if (!moves.within || moves.within[other] == moves.within[v]) weights[turn] = level.weight(first + at);
  }
  WarpTable& table = tables[threadIdx.x / kWarp];
  table.clear(2 * length);
  __syncwarp();
  int opened[kEntriesOfLane];
#pragma unroll
  for (int turn = 0; turn < kEntriesOfLane; ++turn)
    opened[turn] = weights[turn] > 0 ? table.add(2 * length, groups[turn], weights[turn]) : kNone;
  __syncwarp();

  const Chooser weigh = moves.chooser(v);
  const auto row_slots = static_cast<uint32_t>(slots_for(level, v));
  Choice best = number == 0 && lane_id() == 0 ? moves.without_links(v, weigh) : 0;
#pragma unroll
  for (int turn = 0; turn < kEntriesOfLane; ++turn) {
    if (opened[turn] == kNone) continue;
    int64_t link = table.sum(opened[turn]);
    if (row_slots > 0) link = add_to_row(row_tables + rooms[v].slots, row_slots, groups[turn], link);
    best = max(best, weigh(groups[turn], link));
  }
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    best = max(best, __shfl_xor_sync(kAllLanes, best, distance));
  if (lane_id() == 0) raise_shared(moves.choices + v, best);
}

__global__ void move(Moves moves, const RowPiece* pieces, int64_t count) {
  if (global_thread() >= count) return;
  const auto [v, number] = pieces[global_thread()];
  if (number > 0) return;
  store_shared(moves.awake + v, 0);
  moves.move(v);
}

__global__ void wake(Moves moves, const RowPiece* pieces, int64_t count) {
  if (global_thread() / kWarp >= count) return;
  const auto [v, number] = pieces[global_thread() / kWarp];
  if (moves.target(v) == kNone) return;
  const int64_t first = moves.level.starts[v] + int64_t{number} * kPiece,
                end = min(first + kPiece, moves.level.ends[v]);
  for (int64_t entry = first + lane_id(); entry < end; entry += kWarp) moves.wake(entry, moves.groups[v]);
}

class PieceSweeper {
 public:
  PieceSweeper(Context& context, const LevelView& level, Dealing dealing)
      : context_(context),
        rooms_(context.allocate<Room>(level.vertices)),
        firsts_(host_array<int64_t>(dealing.batches + 1)) {
    const Array<Room> batches = context.zeros<Room>(dealing.batches);
    launch(context, claim_room, grid_for(level.vertices), level, dealing, batches.data(), rooms_.data());
    batches_ = context.download(batches);
    int64_t most_slots = 0;
    for (int32_t batch = 0; batch < dealing.batches; ++batch) {
      firsts_[batch] = batches_[batch].pieces;
      most_slots = std::max(most_slots, batches_[batch].slots);
    }
    pieces_ = context.allocate<RowPiece>(counts_to_offsets(firsts_));
    row_tables_ = context.allocate<Slot>(most_slots);
    const Array<int64_t> firsts = context.upload(firsts_.data(), firsts_.size());
    launch(context, list_pieces, grid_for(level.vertices), level, dealing, firsts.data(), rooms_.data(),
           pieces_.data());
  }

  void sweep(const Moves& moves) {
    for (int32_t batch = 0; batch < moves.dealing.batches; ++batch) {
      context_.throw_if_cancelled();
      const auto [count, slots] = batches_[batch];
      const RowPiece* pieces = pieces_.data() + firsts_[batch];
      const Grid warps = grid_for(count * kWarp, kWarps * kWarp);
      context_.zero_bytes(row_tables_.data(), slots * sizeof(Slot));
      launch(context_, choose, warps, moves, pieces, count, rooms_.data(), row_tables_.data());
      launch(context_, move, grid_for(count), moves, pieces, count);
      if (!moves.within) launch(context_, wake, warps, moves, pieces, count);
    }
  }

 private:
  Context& context_;
  Array<Room> rooms_, batches_;
  Array<int64_t> firsts_;
  Array<RowPiece> pieces_;
  Array<Slot> row_tables_;
};

// An entry's key is its new row above its new column. Those that vanish are put in a row after the last.
struct KeyEntries {
  LevelView level;
  const int32_t* coarse;
  int64_t rows;
  int bits;
  int64_t *keys, *weights;
  __device__ void operator()(int64_t entry) const {
    const int64_t row = coarse[sampling::first_from(level.ends, 0, level.vertices, entry + 1)];
    const int32_t column = coarse[level.indices[entry]];
    weights[entry] = level.weight(entry);
    keys[entry] = row == column || row == kNone || column == kNone || weights[entry] == 0
                      ? rows << bits
                      : row << bits | column;
  }
};

struct FindRows {
  const int64_t *keys, *count;
  int bits;
  int64_t* offsets;
  __device__ void operator()(int64_t row) const {
    offsets[row] = sampling::first_from(keys, 0, *count, row << bits);
  }
};

struct TakeEntries {
  const int64_t *keys, *sums;
  int bits;
  int32_t* indices;
  int64_t* weights;
  __device__ void operator()(int64_t entry) const {
    indices[entry] = static_cast<int32_t>(keys[entry] & ((int64_t{1} << bits) - 1));
    weights[entry] = sums[entry];
  }
};

struct LeidenOnCard : OnCard {
  using Sweeper = PieceSweeper;
  static constexpr int kLanes = kWarp;

  // A level's rows lie end to end here.
  Level join(Level fine, const Array<int32_t>& coarse, const Array<int64_t>& volumes) const {
    const int64_t entries = fine.indices.size(), rows = volumes.size();
    const int bits = std::bit_width(static_cast<uint64_t>(rows));
    Array<int64_t> keys = context.allocate<int64_t>(entries), sums = context.allocate<int64_t>(entries);
    each(entries, KeyEntries{fine.view(), coarse.data(), rows, bits, keys.data(), sums.data()});
    fine = {};
    const Array<int64_t> count = merge_equal(keys, sums, 2 * bits),
                         offsets = context.allocate<int64_t>(rows + 1);
    each(rows + 1, FindRows{keys.data(), count.data(), bits, offsets.data()});
    const Array<int32_t> indices = context.allocate<int32_t>(sampling::read_at(context, offsets, rows));
    const Array<int64_t> weights = context.allocate<int64_t>(indices.size());
    each(indices.size(), TakeEntries{keys.data(), sums.data(), bits, indices.data(), weights.data()});
    return {offsets.first(rows), offsets.slice(1, rows), indices, weights, volumes};
  }

  // Leaves the distinct keys in order, each with its sum, and returns how many there are.
  Array<int64_t> merge_equal(Array<int64_t>& keys, Array<int64_t>& sums, int bits) const {
    const int64_t size = keys.size();
    const Array<int64_t> other_keys = context.allocate<int64_t>(size),
                         other_sums = context.allocate<int64_t>(size);
    const Array<int64_t> count = context.allocate<int64_t>(1);
    cub::DoubleBuffer<int64_t> key_sides(keys.data(), other_keys.data()),
        sum_sides(sums.data(), other_sums.data());
    run_cub(context, [&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_sides, sum_sides, size, 0, bits,
                                             context.stream());
    });
    run_cub(context, [&](void* scratch, size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(scratch, bytes, key_sides.Current(), key_sides.Alternate(),
                                            sum_sides.Current(), sum_sides.Alternate(), count.data(),
                                            ::cuda::std::plus<>(), size, context.stream());
    });
    if (key_sides.selector == 0) keys = other_keys;
    if (sum_sides.selector == 0) sums = other_sums;
    return count;
  }
};

}  // namespace
}  // namespace weft::cuda

namespace weft {

Array<int32_t> find_communities(cuda::Context& context, const FindCommunities& task) {
  return communities::Leiden(cuda::LeidenOnCard{{context}}, task).find();
}

}  // namespace weft
