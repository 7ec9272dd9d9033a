// Reads a table through several queries at once, each of which gives some of its columns. They scan the same
// file, so their chunks end at the same rows. Dividing by columns suits row groups of any size, and holds
// only the rows that are asked for and as many again, which are decoded while the caller works.
#pragma once

#include "core/parquet/duckdb.h"
#include "core/text/typed_columns.h"

namespace weft::parquet {

class Scan : public Resource {
 public:
  // Unless it `reads_ahead`, all is done on the caller's thread.
  Scan(const std::shared_ptr<Database>& database, std::vector<Query> queries, bool reads_ahead);
  ~Scan() override;

  // Replaces `chunks` with the next `count` or fewer, and gives their rows: 0 at the end.
  int64_t advance(size_t count);
  std::span<const text::TypedChunk> chunks() const { return chunks_; }

 private:
  class Lane;

  const bool reads_ahead_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<text::TypedChunk> chunks_;
};

}  // namespace weft::parquet
