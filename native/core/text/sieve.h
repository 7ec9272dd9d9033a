// Reads a table of ratings or edges on every core, a stretch of text at a time. `sift` parses and codes the
// plain rows and hands the odd ones to the caller, whose rules say what becomes of them. `join` then puts the
// rows together, in the order of the file.
#pragma once

#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/text/dictionary.h"
#include "core/text/integer_codes.h"
#include "core/text/plain_numbers.h"
#include "core/text/stretch.h"
#include "core/text/typed_columns.h"
#include "core/thread_pool.h"

namespace weft::text {

struct CodedColumn {
  int32_t column;
  std::shared_ptr<Dictionary> dictionary;
};

// The sizes of the numbers that are plain times, and how many make a second.
struct TimeScale {
  double least, below, per_second;
};

struct SieveRules {
  std::string separator;
  bool quotes;
  int32_t width;
  // A row with this as its first id may be the header again.
  std::string header_id;
  // The two ids, which may share a dictionary, and then the attributes.
  std::vector<CodedColumn> coded{};
  // `clock` holds the times of day, where `time` has only the days.
  std::optional<int32_t> value{}, time{}, clock{};
  double unrated = std::numeric_limits<double>::quiet_NaN();
  // Without one, times are dates.
  std::optional<TimeScale> scale{};
  int32_t block_bytes = 0, line_bytes = 0, line_cells = 0;
};

// What is known of a file so far.
struct Habits {
  NumberStyle numbers;
  // As in `read_plain_dates`.
  char date_leader;
  bool all_odd;
};

struct Sifted {
  // They include the last two plain rows of each block, since the end of a table has rules of its own.
  OwnedRows odd;
  int32_t rows = 0, lines = 0;
  int64_t bytes = 0;
  // What follows is not UTF-8, or a line is too long.
  bool is_faulty = false;
};

// The odd rows that are data after all: their rising places among the odd ones, and their first cells.
struct KeptRows {
  std::span<const int32_t> rows;
  Cells cells;
  std::span<const double> values, times;
};

// Each has room for all the rows that were sifted.
struct JoinedColumns {
  std::vector<std::span<int32_t>> codes;
  std::span<double> values;
  std::span<float> rounded;
  std::span<double> times;
};

struct Joined {
  int32_t rows = 0;
  // The first line and the length of each run of rows on consecutive lines.
  std::vector<int32_t> runs;
  // Some values, among which are the two lowest and the two highest.
  std::vector<double> extremes;
  // The largest size of a time.
  double latest = -HUGE_VAL;
  // Whether all values are whole eighths under a million.
  bool in_eighths = true;
};

class Sieve : public Resource {
 public:
  explicit Sieve(SieveRules rules);
  ~Sieve() override;

  // Takes the rows that begin in the stretch's first `blocks` blocks.
  Sifted sift(ThreadPool& pool, const Stretch& stretch, int32_t blocks, const Habits& habits);
  // Each chunk is a block. The `bytes` of the result are those that its cells took.
  Sifted sift(ThreadPool& pool, std::span<const TypedChunk> chunks, const Habits& habits);
  // New ids are numbered here, in the order in which they first appear.
  Joined join(ThreadPool& pool, const KeptRows& kept, const JoinedColumns& columns);

 private:
  class Block;

  void begin(int64_t blocks);
  Sifted gather(int64_t blocks);

  const SieveRules rules_;
  std::vector<Block> blocks_;
  std::vector<BlockReader> readers_;
  std::vector<ChunkReader> chunk_readers_;
  // For each of the two ids.
  std::vector<IntegerCodes> integer_codes_;
  // Those that wait to be joined.
  int64_t sifted_blocks_ = 0;
  int32_t sifted_rows_ = 0;
};

}  // namespace weft::text
