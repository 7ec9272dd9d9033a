// A matrix that stays in host memory, and is worked on in blocks of whole rows. Each device of a team has a
// shard of the rows. It keeps as many of its blocks as it has room for, and streams the others through two
// buffers: a second stream fills one from pinned staging memory while the kernels read the other.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/csr.h"
#include "core/scale/team.h"

namespace weft::scale {

struct RowRange {
  int32_t begin, end;
};

class BlockedMatrix : public Resource {
 public:
  struct Block {
    RowRange rows;
    std::optional<Csr> kept;
  };
  struct Shard {
    RowRange rows;
    // Those that are kept come first.
    std::vector<Block> blocks;
  };
  // `block` is a matrix of its own, whose row 0 is `first_row`.
  using Visit = std::function<void(const Csr& block, int32_t first_row)>;

  // Each device keeps up to `keep_bytes`. A streamed block takes up to `block_bytes`, or is a single row.
  BlockedMatrix(Team& team, Csr matrix, int64_t keep_bytes, int64_t block_bytes);

  const Csr& host() const { return host_; }
  const std::vector<Shard>& shards() const { return shards_; }
  int64_t block_bytes() const { return block_bytes_; }
  // What rows take on a device, with the launch schedule and partial sums that kernels add to them.
  int64_t bytes_of(RowRange rows) const;

  void for_each_block(Context& context, int member, const Visit& visit) const;
  // The same for the rows that hold some entries, with all other entries left out. Nothing overlaps.
  void for_entries(Context& context, int64_t first, int64_t end, const Visit& visit) const;

 private:
  // The end of the most rows from the start of `rows` that fit, which may be none.
  int32_t end_within(RowRange rows, int64_t bytes) const;
  std::vector<RowRange> cut(RowRange rows, int64_t bytes) const;
  // In host memory. It shares the entries of the whole.
  Csr part(RowRange rows, int64_t first = 0, int64_t end = INT64_MAX) const;
  Shard plan_shard(Context& context, RowRange rows, int64_t keep_bytes) const;

  Csr host_;
  int64_t block_bytes_;
  float largest_value_ = 0;
  std::vector<Shard> shards_;
};

// A host matrix on a device. The CPU needs no copy for that.
Csr share_csr(Context& context, Csr matrix);

}  // namespace weft::scale
