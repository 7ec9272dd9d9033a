#include "core/text/json_lines.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "core/errors.h"
#include "core/text/spaces.h"

namespace weft::text {
namespace {

constexpr int kDeepestObject = 3;
// A double holds this many digits. A longer run of them is an id, and is kept as it is.
constexpr ptrdiff_t kExactDigits = 15;

// Each step returns false if the line is odd. No step writes more bytes than it reads.
class RecordCutter {
 public:
  RecordCutter(std::span<const std::string> keys, char* cells) : keys_(keys), cells_(cells), out_(cells) {
    for (size_t column = 0; column < keys.size(); ++column) columns_.emplace(keys[column], column);
  }

  // `spans` must be zeros.
  bool cut(std::string_view line, std::span<int32_t> spans) {
    char* const start = out_;
    at_ = line.data(), end_ = at_ + line.size(), spans_ = spans, next_column_ = 0;
    path_.clear();
    if (take('{') && object(0) && (skip_spaces(), at_ == end_)) return true;
    std::ranges::fill(spans, 0);
    spans[0] = place(start);
    spans[1] = place(out_ = std::ranges::copy(line, start).out);
    return false;
  }

  size_t bytes() const { return out_ - cells_; }

 private:
  int32_t place(const char* at) const { return static_cast<int32_t>(at - cells_); }

  void skip_spaces() {
    while (at_ < end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
  }

  bool take(char sign) {
    skip_spaces();
    return at_ < end_ && *at_ == sign && ++at_;
  }

  bool take_word(std::string_view word) {
    return std::string_view(at_, end_).starts_with(word) && (at_ += word.size());
  }

  bool object(int depth) {
    if (take('}')) return true;
    const size_t prefix = path_.size();
    do {
      char* const start = out_;
      if (!take('"') || !string() || !take(':')) return false;
      path_.erase(prefix).append(start, out_ - start);
      out_ = start;
      if (!take('{')) {
        if (!field()) return false;
      } else if (path_ += '.'; depth == kDeepestObject || !object(depth + 1)) {
        return false;
      }
    } while (take(','));
    return take('}');
  }

  bool field() {
    // Records mostly keep one order of keys.
    if (next_column_ == keys_.size() || keys_[next_column_] != path_) {
      const auto found = columns_.find(path_);
      if (found == columns_.end()) return false;
      next_column_ = found->second;
    }
    char* const start = out_;
    const bool is_array = take('[');
    if (!(is_array ? array() : scalar())) return false;
    Text cell(reinterpret_cast<const char8_t*>(start), out_ - start);
    while (const size_t space = is_array ? 0 : trailing_space(cell)) cell.remove_suffix(space);
    while (const size_t space = is_array ? 0 : leading_space(cell)) cell.remove_prefix(space);
    const std::span<int32_t> span = spans_.subspan(2 * next_column_++);
    span[0] = place(reinterpret_cast<const char*>(cell.data()));
    span[1] = span[0] + static_cast<int32_t>(cell.size());
    return true;
  }

  bool array() {
    if (take(']')) return true;
    while (scalar()) {
      if (!take(',')) return take(']');
      *out_++ = '|';
    }
    return false;
  }

  bool scalar() {
    if (take('"')) return string();
    const char* const start = at_;
    if (!take_word("true") && !take_word("false")) return take_word("null") || number();
    out_ = std::copy(start, at_, out_);
    return true;
  }

  ptrdiff_t take_digits() {
    const char* const start = at_;
    while (at_ < end_ && *at_ >= '0' && *at_ <= '9') ++at_;
    return at_ - start;
  }

  bool number() {
    const char* const start = at_;
    const bool is_negative = take_word("-");
    const ptrdiff_t whole = take_digits();
    const bool has_point = take_word(".");
    const ptrdiff_t fraction = take_digits();
    std::string_view digits(start + is_negative, at_);
    if (whole == 0 || (whole > 1 && digits[0] == '0') || has_point != (fraction > 0)) return false;
    if (std::max(whole, fraction) <= kExactDigits) {
      if (has_point) digits = digits.substr(0, digits.find_last_not_of('0') + 1);
      if (digits.ends_with('.')) digits.remove_suffix(1);
      if (whole + fraction > kExactDigits || digits.starts_with("0.000000") || (is_negative && digits == "0"))
        return false;
    }
    out_ = std::copy(start, digits.data() + digits.size(), out_);
    return true;
  }

  // What follows the opening quote.
  bool string() {
    for (;;) {
      const char* const plain_end = std::find_if(
          at_, end_, [](unsigned char byte) { return byte == '"' || byte == '\\' || byte < ' '; });
      out_ = std::copy(at_, plain_end, out_);
      if ((at_ = plain_end) == end_) return false;
      if (*at_++ == '"') return true;
      if (at_[-1] != '\\' || at_ == end_ || !escape()) return false;
    }
  }

  // −1 unless four hexadecimal digits follow.
  int32_t take_unit() {
    uint16_t unit = 0;
    if (end_ - at_ < 4 || std::from_chars(at_, at_ + 4, unit, 16).ptr != at_ + 4) return -1;
    at_ += 4;
    return unit;
  }

  bool escape() {
    if (!take_word("u")) {
      const size_t known = std::string_view("\"\\/bfnrt").find(*at_++);
      if (known != std::string_view::npos) *out_++ = "\"\\/\b\f\n\r\t"[known];
      return known != std::string_view::npos;
    }
    int32_t point = take_unit();
    if (point >> 11 == 0xd800 >> 11) {
      const int32_t low = point < 0xdc00 && take_word("\\u") ? take_unit() : -1;
      if (low >> 10 != 0xdc00 >> 10) return false;
      point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
    }
    if (point < 0) return false;
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out_++ = static_cast<char>((more == 0 ? 0 : 0xf80 >> more) | point >> 6 * more);
    while (more-- > 0) *out_++ = static_cast<char>(0x80 | (point >> 6 * more & 0x3f));
    return true;
  }

  const std::span<const std::string> keys_;
  std::unordered_map<std::string_view, size_t> columns_;
  char *const cells_, *out_;
  const char *at_ = nullptr, *end_ = nullptr;
  std::span<int32_t> spans_;
  size_t next_column_ = 0;
  // The key that is being read, after those of the objects around it.
  std::string path_;
};

}  // namespace

JsonRows cut_json_lines(std::string_view text, bool last, std::span<const std::string> keys,
                        int32_t most_rows) {
  require(!keys.empty() && text.size() < 1 << 30 && most_rows * keys.size() < 1 << 28,
          "The rows hold too much text");
  JsonRows cut;
  auto& [bytes, spans, first_cells, lines, flags] = cut.rows;
  bytes.resize(text.size());
  RecordCutter cutter(keys, bytes.data());
  for (int32_t row = 0; row < most_rows && cut.bytes < text.size(); ++row) {
    const std::string_view rest = text.substr(cut.bytes);
    const size_t length =
        std::ranges::find_if(rest, [](char byte) { return byte == '\n' || byte == '\r'; }) - rest.begin();
    if (!last && (length == rest.size() || rest.substr(length) == "\r")) break;
    cut.bytes += std::min(rest.size(), length + (rest.substr(length, 2) == "\r\n" ? 2 : 1));

    spans.resize(spans.size() + 2 * keys.size());
    const std::span<int32_t> own = std::span(spans).last(2 * keys.size());
    if (!cutter.cut(rest.substr(0, length), own)) cut.odd.push_back(row);
    bool is_blank = true;
    for (size_t at = 0; is_blank && at < own.size(); at += 2) is_blank = own[at] == own[at + 1];
    first_cells.push_back(static_cast<int32_t>(spans.size() / 2));
    lines.push_back(row);
    flags.push_back(is_blank ? kBlank : 0);
  }
  bytes.resize(cutter.bytes());
  return cut;
}

}  // namespace weft::text
