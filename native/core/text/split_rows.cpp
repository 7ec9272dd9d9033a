// Cuts delimited text into cells in one pass, and keeps count of its lines. It follows RFC 4180 where the
// text does. A quote that does not end at the end of a cell is plain text, so that one stray quote cannot
// swallow the rows after it.
#include "core/text/split_rows.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/errors.h"

#ifdef WEFT_X86
#include <emmintrin.h>
#endif

namespace weft::text {
namespace {

constexpr ptrdiff_t kLongestQuotedCell = 1 << 20;

bool is_break(char c) { return c == '\n' || c == '\r'; }

constexpr int kWindow = 32;

// A bit for each of the next `kWindow` bytes that is a line break, `one` or `other`.
uint32_t stops_in_window(const char* at, char one, char other) {
  uint32_t stops = 0;
#ifdef WEFT_X86
  for (int half = 0; half < kWindow; half += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at + half));
    const auto either = [&](char a, char b) {
      return _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    };
    stops |= static_cast<uint32_t>(_mm_movemask_epi8(_mm_or_si128(either('\n', '\r'), either(one, other))))
             << half;
  }
#else
  for (int byte = 0; byte < kWindow; ++byte)
    stops |= static_cast<uint32_t>(is_break(at[byte]) | (at[byte] == one) | (at[byte] == other)) << byte;
#endif
  return stops;
}

class Splitter {
 public:
  Splitter(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows)
      : begin_(text.data()), end_(begin_ + text.size()), last_(last), dialect_(dialect), rows_(rows) {
    stops_['\n'] = stops_['\r'] = true;
    if (spaced())
      stops_[' '] = stops_['\t'] = true;
    else
      stops_[static_cast<uint8_t>(dialect.separator[0])] = true;
    telling_ = stops_;
    for (const char byte : std::string_view(" \t\"#%/{(\xa0\xc2\xef"))
      telling_[static_cast<uint8_t>(byte)] = true;
  }

  Split run(size_t until) {
    Split split;
    rows_.first_cells[0] = 0;
    for (char* at = begin_; at < begin_ + until;) {
      // Where rows are not bare, as in a file that quotes every cell, it is seldom worth another try.
      if (dialect_.width > 0 && dialect_.separator.size() <= 1 && split.rows >= next_try_) {
        const int32_t before = split.rows;
        at = take_bare_rows(at, begin_ + until, split);
        if (split.rows == before) next_try_ = before + 8;
        if (at >= begin_ + until) break;
      }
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

  // Takes rows for as long as they have the table's width, and no cell begins or ends with a telling byte, so
  // that there is nothing to do but cut. Returns the start of the first row that it leaves.
  char* take_bare_rows(char* row, const char* until, Split& split) {
    const char one = spaced() ? ' ' : dialect_.separator[0], other = spaced() ? '\t' : one;
    const int32_t width = dialect_.width;
    const auto most = static_cast<int32_t>(
        std::min(rows_.flags.size(), split.rows + (rows_.spans.size() / 2 - cells_) / width));
    char* const text = begin_;
    const ptrdiff_t last_window = end_ - text - kWindow - 1;
    const Rows rows = rows_;
    int32_t taken = split.rows, line = split.lines, cells = static_cast<int32_t>(cells_);
    for (; taken < most && row < until && row - text <= last_window; ++taken) {
      auto window = static_cast<int32_t>(row - text), begin = window, end = window;
      uint32_t stops = stops_in_window(row, one, other);
      int32_t* span = rows.spans.data() + 2 * cells;
      bool is_bare = true, at_break = false;
      for (int32_t cell = 0; cell < width; ++cell, stops &= stops - 1, begin = end + 1) {
        while (stops == 0 && (window += kWindow) <= last_window)
          stops = stops_in_window(text + window, one, other);
        if (stops == 0 || (end = window + std::countr_zero(stops)) == begin) {
          is_bare = false;
          break;
        }
        is_bare &= !(at_break | telling_[static_cast<uint8_t>(text[begin])] |
                     telling_[static_cast<uint8_t>(text[end - 1])]);
        at_break = (text[end] == '\n') | (text[end] == '\r');
        *span++ = begin;
        *span++ = end;
      }
      if (!is_bare || !at_break) break;
      rows.flags[taken] = 0;
      rows.lines[taken] = line++;
      rows.first_cells[taken + 1] = cells += width;
      row = next_line(text + end);
    }
    cells_ = cells;
    split = {taken, static_cast<int32_t>(row - text), line};
    return row;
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
  // Those that may begin a space, a quote, a comment or a tuple, or end a space.
  std::array<bool, 256> telling_{};
  int32_t next_try_ = 0;
  size_t cells_ = 0, filled_ = 0;
  bool full_ = false, starved_ = false;
  uint8_t flags_ = 0;
  int32_t inner_breaks_ = 0;
  std::vector<Escaped> escaped_;
};

}  // namespace

Split split_rows(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows, size_t until) {
  require(text.size() <= INT32_MAX && rows.spans.size() <= INT32_MAX, "Too much text for one call");
  require(rows.lines.size() == rows.flags.size() && rows.first_cells.size() == rows.flags.size() + 1,
          "The arrays of rows differ in length");
  require(dialect.separator.find_first_of("\r\n") == std::string_view::npos,
          "A separator cannot hold a line break");
  return Splitter(text, last, dialect, rows).run(std::min(until, text.size()));
}

const Cells& Cells::checked() const {
  for (const int32_t pick : picks_) {
    const int64_t cell = int64_t{pick} + column_;
    require(cell >= 0 && cell < std::ssize(spans_) / 2, "There is no such cell");
    const int32_t* span = &spans_[2 * cell];
    require(span[0] >= 0 && span[0] <= span[1] && static_cast<size_t>(span[1]) <= text_.size(),
            "A cell lies outside its text");
  }
  return *this;
}

}  // namespace weft::text
