// Reads a table through several queries at once, each on a thread of its own. A stripe is some of the row
// groups, and each of its queries gives some of the columns. Those scan the same rows, so their chunks end
// together.
#pragma once

#include "core/parquet/duckdb.h"
#include "core/text/typed_columns.h"

namespace weft::parquet {

class Scan : public Resource {
 public:
  // With several stripes, the first query of each also gives the row group's number, as a last BIGINT. The
  // queries decode about `bytes_ahead` in all before it is asked for. With 0, they run on the caller's
  // thread.
  Scan(const std::shared_ptr<Database>& database, const std::vector<std::vector<Query>>& stripes,
       int64_t bytes_ahead);
  ~Scan() override;

  // Replaces `chunks` with the next `count` or fewer, and gives their rows: 0 at the end.
  int64_t advance(size_t count);
  std::span<const text::TypedChunk> chunks() const { return chunks_; }

 private:
  class Lane;
  using Stripe = std::vector<std::unique_ptr<Lane>>;

  // The one that has the next chunk, if any has.
  Stripe* next_stripe();

  std::vector<Stripe> stripes_;
  Stripe* current_ = nullptr;
  int64_t row_group_ = -1;
  std::vector<text::TypedChunk> chunks_;
};

}  // namespace weft::parquet
