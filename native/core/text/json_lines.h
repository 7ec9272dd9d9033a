// Cuts JSON Lines into a cell for each known key, spelled as import/tables/formats/json-values.ts would spell
// it. A line that is not plainly such a record is left to the caller: one with another key, a number that
// JavaScript writes otherwise, objects in an array, or any fault.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/typed_columns.h"

namespace weft::text {

struct JsonRows {
  // A row for each line. The first cell of an odd one is the whole line.
  OwnedRows rows;
  std::vector<int32_t> odd;
  // How much of the text they took.
  size_t bytes = 0;
};

// Takes whole lines, up to `most_rows`. Unless the text is the `last`, more may follow its end.
JsonRows cut_json_lines(std::string_view text, bool last, std::span<const std::string> keys,
                        int32_t most_rows);

}  // namespace weft::text
