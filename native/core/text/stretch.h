#pragma once

#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "core/text/split_rows.h"

namespace weft::text {

// The text from `begin`, where a row begins, to `size`. It lies in the file at `path`, or else in `bytes`.
struct Stretch {
  std::string path;
  std::span<const char> bytes;
  int64_t begin = 0, size = 0;
  // Whether the table ends where the stretch does.
  bool last = false;
};

// The rows that begin from `begin` and before `until`. A reading of them stopped at `end`.
struct Extent {
  int64_t begin = 0, until = 0, end = 0;
  int32_t lines = 0;
  // They are not UTF-8, or one is too long.
  bool is_faulty = false;
};

// One thread's way to the rows of a stretch. It works on a copy that stays in the thread's cache.
class BlockReader {
 public:
  // The rows' lines count from the extent's beginning.
  using Visit = std::function<void(std::span<const char> text, const Rows& rows, int32_t count)>;

  BlockReader(Dialect dialect, int32_t line_bytes, int32_t line_cells);

  // With `seeks`, the extent begins with the next line. That is a row's start unless a quoted cell holds the
  // line break, which only the end of the rows before it can tell.
  void read(const Stretch& stretch, Extent& extent, bool seeks, const Visit& visit);

 private:
  std::span<char> load(const Stretch& stretch, int64_t begin, int64_t end);

  Dialect dialect_;
  int32_t line_bytes_, line_cells_;
  std::ifstream file_;
  std::vector<char> text_;
  std::vector<int32_t> spans_, first_cells_, lines_;
  std::vector<uint8_t> flags_;
};

}  // namespace weft::text
