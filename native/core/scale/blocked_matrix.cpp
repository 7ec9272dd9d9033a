#include "core/scale/blocked_matrix.h"

#include <algorithm>
#include <bit>
#include <future>

#include "core/largest_value.h"

namespace weft::scale {
namespace {

// electron/analyses/recommenders/least-squares/memory.ts counts with the same two numbers.
constexpr int64_t kRowBytes = 32, kEntriesPerExtraByte = 32;
// Blocks that are kept are cut too, only so that work on them can report progress.
constexpr int64_t kKeptBlockBytes = int64_t{1} << 30;
constexpr size_t kAlignment = 256;

// Magnitudes order as their bits do, with NaN above infinity.
float largest_magnitude(ThreadPool& pool, const Array<const float>& values) {
  std::vector<uint32_t> by_thread(pool.size());
  pool.for_ranges(values.size(), 1 << 20, [&](int64_t begin, int64_t end, int thread) {
    uint32_t largest = by_thread[thread];
    for (const float value : std::span(values.data() + begin, end - begin))
      largest = std::max(largest, std::bit_cast<uint32_t>(value) & 0x7fffffffu);
    by_thread[thread] = largest;
  });
  return std::bit_cast<float>(*std::max_element(by_thread.begin(), by_thread.end()));
}

// Copies a host matrix into device memory that is already there, and waits until it has arrived.
Csr load_into(Context& loader, const Memory& buffer, Csr block) {
  loader.begin_operation();
  size_t used = 0;
  const auto move = [&]<class T>(Array<const T>& array) {
    if (!array) return;
    std::byte* target = static_cast<std::byte*>(buffer.get()) + used;
    loader.upload_bytes(target, array.data(), array.bytes());
    used += round_up(array.bytes(), kAlignment);
    array = Array<const T>(Memory(buffer, target), array.size());
  };
  move(block.offsets);
  move(block.indices);
  move(block.values);
  loader.synchronize();
  return block;
}

}  // namespace

Csr share_csr(Context& context, Csr matrix) {
  matrix.place = context.place();
  matrix.offsets = context.share(matrix.offsets);
  matrix.indices = context.share(matrix.indices);
  matrix.values = context.share(matrix.values);
  return matrix;
}

BlockedMatrix::BlockedMatrix(Team& team, Csr matrix, int64_t keep_bytes, int64_t block_bytes)
    : host_(std::move(matrix)),
      block_bytes_(block_bytes),
      largest_value_(largest_magnitude(team[0].pool(), host_.values)),
      shards_(team.size()) {
  place = team[0].place();
  const RowRange all{0, host_.rows};
  const auto boundary = [&](int member) { return end_within(all, bytes_of(all) * member / team.size()); };
  team.run([&](int member, Context& context) {
    shards_[member] = plan_shard(context, {boundary(member), boundary(member + 1)}, keep_bytes);
  });
}

int64_t BlockedMatrix::bytes_of(RowRange rows) const {
  const int64_t entries = host_.offsets[rows.end] - host_.offsets[rows.begin];
  return entries * (host_.values ? 8 : 4) + entries / kEntriesPerExtraByte +
         (rows.end - rows.begin) * kRowBytes;
}

int32_t BlockedMatrix::end_within(RowRange rows, int64_t bytes) const {
  int32_t low = rows.begin, high = rows.end;
  while (low < high) {
    const int32_t middle = high - (high - low) / 2;
    if (bytes_of({rows.begin, middle}) <= bytes)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

std::vector<RowRange> BlockedMatrix::cut(RowRange rows, int64_t bytes) const {
  std::vector<RowRange> ranges;
  for (; rows.begin < rows.end; rows.begin = ranges.back().end)
    ranges.push_back({rows.begin, std::max(end_within(rows, bytes), rows.begin + 1)});
  return ranges;
}

Csr BlockedMatrix::part(RowRange rows, int64_t first, int64_t end) const {
  first = std::max(first, host_.offsets[rows.begin]);
  end = std::clamp(host_.offsets[rows.end], first, std::max(first, end));
  const Array<int64_t> offsets = host_array<int64_t>(int64_t{rows.end} - rows.begin + 1);
  for (int64_t at = 0; at < offsets.size(); ++at)
    offsets[at] = std::clamp(host_.offsets[rows.begin + at], first, end) - first;
  Csr block = host_csr(host_.columns, offsets, host_.indices.slice(first, end - first),
                       host_.values ? host_.values.slice(first, end - first) : Array<const float>());
  block.derived<LargestValue>([&] { return LargestValue{largest_value_}; });
  return block;
}

BlockedMatrix::Shard BlockedMatrix::plan_shard(Context& context, RowRange rows, int64_t keep_bytes) const {
  Shard shard{rows, {}};
  const int32_t first_streamed = end_within(rows, keep_bytes);
  for (const RowRange range : cut({rows.begin, first_streamed}, kKeptBlockBytes))
    shard.blocks.push_back({range, share_csr(context, part(range))});
  for (const RowRange range : cut({first_streamed, rows.end}, block_bytes_))
    shard.blocks.push_back({range, std::nullopt});
  return shard;
}

void BlockedMatrix::for_each_block(Context& context, int member, const Visit& visit) const {
  const std::vector<Block>& blocks = shards_[member].blocks;
  auto next = std::find_if(blocks.begin(), blocks.end(), [](const Block& block) { return !block.kept; });
  size_t buffer_bytes = 0;
  for (auto block = next; block != blocks.end(); ++block) {
    const auto [begin, end] = block->rows;
    const int64_t entries = host_.offsets[end] - host_.offsets[begin];
    buffer_bytes =
        std::max<size_t>(buffer_bytes, entries * (host_.values ? 8 : 4) + (int64_t{end} - begin + 1) * 8);
  }
  Memory filling, reading;
  if (blocks.end() - next > 0) filling = context.allocate_bytes(buffer_bytes + 3 * kAlignment);
  if (blocks.end() - next > 1) reading = context.allocate_bytes(buffer_bytes + 3 * kAlignment);

  // Declared after the buffers, so that an error waits for the copy before it frees them.
  std::future<Csr> arriving;
  const auto load_next = [&] {
    if (next == blocks.end()) return;
    // The buffer may have been allocated, or read, by work that is still queued.
    context.synchronize();
    arriving = std::async(std::launch::async, [this, &loader = context.loader(), filling, rows = next->rows] {
      return load_into(loader, filling, part(rows));
    });
    std::swap(filling, reading);
    ++next;
  };
  load_next();
  for (const Block& block : blocks) {
    context.throw_if_cancelled();
    if (block.kept) {
      visit(*block.kept, block.rows.begin);
      continue;
    }
    const Csr arrived = arriving.get();
    load_next();
    visit(arrived, block.rows.begin);
  }
}

void BlockedMatrix::for_entries(Context& context, int64_t first, int64_t end, const Visit& visit) const {
  if (first >= end) return;
  const CsrView whole = host_.view();
  for (const RowRange rows : cut({whole.row_of(first), whole.row_of(end - 1) + 1}, block_bytes_))
    visit(share_csr(context, part(rows, first, end)), rows.begin);
}

}  // namespace weft::scale
