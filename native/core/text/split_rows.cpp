// Cuts delimited text into cells in one pass, and keeps count of its lines. It follows RFC 4180 where the
// text does. A quote that does not end at the end of a cell is plain text, so that one stray quote cannot
// swallow the rows after it.
#include "core/text/split_rows.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/errors.h"

namespace weft::text {
namespace {

constexpr ptrdiff_t kLongestQuotedCell = 1 << 20;

bool is_break(char c) { return c == '\n' || c == '\r'; }

class Splitter {
 public:
  Splitter(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows)
      : begin_(text.data()), end_(begin_ + text.size()), last_(last), dialect_(dialect), rows_(rows) {
    stops_['\n'] = stops_['\r'] = true;
    if (spaced())
      stops_[' '] = stops_['\t'] = true;
    else
      stops_[static_cast<uint8_t>(dialect.separator[0])] = true;
  }

  Split run() {
    Split split;
    rows_.first_cells[0] = 0;
    for (char* at = begin_; at < end_;) {
      full_ = static_cast<size_t>(split.rows) == rows_.flags.size();
      if (full_ || !(at = take_row(at))) break;
      rows_.flags[split.rows] = flags_;
      rows_.lines[split.rows] = split.lines;
      rows_.first_cells[++split.rows] = static_cast<int32_t>(cells_);
      split.lines += 1 + inner_breaks_;
      split.bytes = static_cast<int32_t>(at - begin_);
    }
    split.full = full_;
    return split;
  }

 private:
  struct Escaped {
    size_t cell;
    char escape;
  };

  bool spaced() const { return dialect_.separator.empty(); }

  bool at_separator(const char* at) const {
    if (spaced()) return *at == ' ' || *at == '\t';
    const std::string_view separator = dialect_.separator;
    return *at == separator[0] &&
           (separator.size() == 1 || std::string_view(at, end_ - at).starts_with(separator));
  }

  // The length of the space at `at`: a blank, a no-break space, or a byte-order mark left by joining files.
  int space_at(const char* at, const char* end) const {
    if (*at == ' ' || *at == '\t') return spaced() || !at_separator(at);
    if (static_cast<uint8_t>(*at) < 0xc2) return 0;
    const std::string_view rest(at, end - at);
    return rest.starts_with("\xc2\xa0") ? 2 : rest.starts_with("\xef\xbb\xbf") ? 3 : 0;
  }

  char* skip_spaces(char* at) const {
    while (at < end_) {
      const int length = space_at(at, end_);
      if (length == 0) break;
      at += length;
    }
    return at;
  }

  static char* trim_end(const char* begin, char* end) {
    for (;;) {
      if (end > begin && (end[-1] == ' ' || end[-1] == '\t'))
        end -= 1;
      else if (end - begin >= 2 && end[-1] == '\xa0' && end[-2] == '\xc2')
        end -= 2;
      else
        return end;
    }
  }

  char* line_end(char* at) const { return std::find_if(at, end_, is_break); }
  char* next_line(char* at) const { return at + (*at == '\r' && at + 1 < end_ && at[1] == '\n' ? 2 : 1); }

  char* plain_end(char* at) const {
    for (;; ++at) {
      while (at < end_ && !stops_[static_cast<uint8_t>(*at)]) ++at;
      if (at == end_ || is_break(*at) || at_separator(at)) return at;
    }
  }

  // NetworkX writes a vertex that is a tuple, and the dictionary that ends an edge, spaces and all.
  char* word_end(char* at) const {
    if (end_ - at > 1 && at[0] == '{' && at[1] == '\'') return line_end(at);
    char* end = plain_end(at);
    if (end == at || *at != '(') return end;
    while (end[-1] == ',' && end_ - end > 1 && *end == ' ') end = plain_end(end + 1);
    return end;
  }

  // The first quote after `open` that `escape` does not protect. Null if there is none.
  char* next_quote(char* open, char escape) {
    char* const limit = open + std::min(end_ - open, kLongestQuotedCell);
    for (char* at = open + 1; at < limit; ++at) {
      if (*at == escape && at + 1 < end_ && (at[1] == '"' || at[1] == escape))
        ++at;
      else if (*at == '"')
        return at;
    }
    starved_ |= limit == end_ && !last_;
    return nullptr;
  }

  bool ends_cell(char* at) {
    char* const next = skip_spaces(at);
    starved_ |= !last_ && end_ - next <= static_cast<ptrdiff_t>(dialect_.separator.size());
    return next == end_ || is_break(*next) || (spaced() ? next > at : at_separator(next));
  }

  // Whether each line from `row` to the one that holds `close` is a whole row when quotes are ignored.
  bool lines_are_rows(char* row, const char* close) {
    for (char* at = row; at <= close; at = next_line(at)) {
      int32_t cells = 0;
      for (at = skip_spaces(at); at < end_ && !is_break(*at); at = skip_spaces(at)) {
        at = plain_end(at);
        ++cells;
        if (at < end_ && !is_break(*at)) at += dialect_.separator.size();
      }
      starved_ |= at == end_ && !last_;
      if (cells != dialect_.width) return false;
      if (at == end_) break;
    }
    return true;
  }

  // Returns what follows the cell, or null if the quote at `open` is plain text.
  char* take_quoted(char* row, char* open) {
    for (const char escape : {'"', '\\'}) {
      char* const close = next_quote(open, escape);
      if (!close || !ends_cell(close + 1)) continue;
      int32_t breaks = 0;
      for (char* at = open; (at = std::find_if(at, close, is_break)) < close; at = next_line(at)) ++breaks;
      if (breaks > 0 && ((flags_ & kMarked) || lines_are_rows(row, close))) break;
      inner_breaks_ += breaks;
      if (std::find(open + 1, close, escape) < close) escaped_.push_back({cells_, escape});
      add_cell(open + 1, close);
      return skip_spaces(close + 1);
    }
    if (std::count(open, plain_end(open), '"') % 2 == 1) flags_ |= kOpenQuote;
    return nullptr;
  }

  void add_cell(const char* begin, const char* end) {
    full_ |= 2 * cells_ + 2 > rows_.spans.size();
    if (full_) return;
    rows_.spans[2 * cells_] = static_cast<int32_t>(begin - begin_);
    rows_.spans[2 * cells_ + 1] = static_cast<int32_t>(end - begin_);
    ++cells_;
    if (end > begin) filled_ = cells_;
  }

  void unescape(const Escaped& escaped) {
    char* const end = begin_ + rows_.spans[2 * escaped.cell + 1];
    char* to = begin_ + rows_.spans[2 * escaped.cell];
    for (char* from = to; from < end; *to++ = *from++) {
      if (*from == escaped.escape && from + 1 < end && (from[1] == '"' || from[1] == escaped.escape)) ++from;
    }
    rows_.spans[2 * escaped.cell + 1] = static_cast<int32_t>(to - begin_);
  }

  // Returns the end of the row's last line.
  char* take_cells(char* row) {
    for (char* at = row;;) {
      char* after = dialect_.quotes && at < end_ && *at == '"' ? take_quoted(row, at) : nullptr;
      if (!after) {
        after = spaced() ? word_end(at) : plain_end(at);
        add_cell(at, trim_end(at, after));
      }
      if (spaced()) after = skip_spaces(after);
      if (after == end_ || is_break(*after) || starved_ || full_) return after;
      at = spaced() ? after : skip_spaces(after + dialect_.separator.size());
      if (spaced() && *at == '#' && end_ - at > 1 && at[1] == ' ') return line_end(at);
    }
  }

  // Returns the start of the next row, or null if the text or the room ran out.
  char* take_row(char* row) {
    const size_t first = filled_ = cells_;
    row = skip_spaces(row);
    const std::string_view start(row, end_ - row);
    flags_ = start.starts_with('#') || start.starts_with('%') || start.starts_with("//") ? kMarked : 0;
    inner_breaks_ = 0;
    escaped_.clear();

    char* const end = take_cells(row);
    if (starved_ || (!last_ && (end == end_ || (*end == '\r' && end + 1 == end_)))) return nullptr;
    const size_t expected = first + dialect_.width;
    if (filled_ == first) flags_ |= kBlank;
    if (cells_ < expected) flags_ |= kShort;
    if (dialect_.width > 0 && filled_ > expected) flags_ |= kLong;
    if (inner_breaks_ > 0) flags_ |= kManyLines;
    while (cells_ < expected && !full_) add_cell(end, end);
    if (full_) return nullptr;
    for (const Escaped& escaped : escaped_) unescape(escaped);
    return end == end_ ? end : next_line(end);
  }

  char* const begin_;
  char* const end_;
  const bool last_;
  const Dialect dialect_;
  const Rows rows_;
  std::array<bool, 256> stops_{};
  size_t cells_ = 0, filled_ = 0;
  bool full_ = false, starved_ = false;
  uint8_t flags_ = 0;
  int32_t inner_breaks_ = 0;
  std::vector<Escaped> escaped_;
};

}  // namespace

Split split_rows(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows) {
  require(text.size() <= INT32_MAX && rows.spans.size() <= INT32_MAX, "Too much text for one call");
  require(rows.lines.size() == rows.flags.size() && rows.first_cells.size() == rows.flags.size() + 1,
          "The arrays of rows differ in length");
  require(dialect.separator.find_first_of("\r\n") == std::string_view::npos,
          "A separator cannot hold a line break");
  return Splitter(text, last, dialect, rows).run();
}

Cells::Cells(std::span<const char> text, std::span<const int32_t> spans, std::span<const int32_t> picks)
    : text_(text), spans_(spans), picks_(picks) {
  for (const int32_t pick : picks) {
    require(pick >= 0 && static_cast<size_t>(pick) < spans.size() / 2, "There is no such cell");
    const int32_t* span = &spans[2 * static_cast<size_t>(pick)];
    require(span[0] >= 0 && span[0] <= span[1] && static_cast<size_t>(span[1]) <= text.size(),
            "A cell lies outside its text");
  }
}

}  // namespace weft::text
