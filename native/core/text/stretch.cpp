#include "core/text/stretch.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/errors.h"

namespace weft::text {
namespace {

constexpr int32_t kRows = 1 << 14, kFirstSlack = 1 << 10;

// The length of the whole UTF-8 characters that the text begins with.
size_t valid_length(std::span<const char> text) {
  uint8_t any = 0;
  for (const char byte : text) any |= static_cast<uint8_t>(byte);
  if (any < 0x80) return text.size();
  const auto byte_at = [&](size_t at) { return at < text.size() ? static_cast<uint8_t>(text[at]) : 0; };
  size_t at = 0;
  while (at < text.size()) {
    const int lead = byte_at(at);
    if (lead < 0x80) {
      ++at;
      continue;
    }
    // The second byte rules out forms that are too long, surrogates, and what lies past U+10FFFF.
    const int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4, second = byte_at(at + 1);
    if (lead < 0xc2 || lead > 0xf4 ||
        second < (lead == 0xe0   ? 0xa0
                  : lead == 0xf0 ? 0x90
                                 : 0x80) ||
        second > (lead == 0xed   ? 0x9f
                  : lead == 0xf4 ? 0x8f
                                 : 0xbf))
      return at;
    for (int later = 2; later < length; ++later) {
      if (byte_at(at + later) >> 6 != 2) return at;
    }
    at += length;
  }
  return at;
}

// Past the first line break, or else at the end.
size_t next_line(std::span<const char> text) {
  auto at = std::find_if(text.begin(), text.end(), [](char byte) { return byte == '\n' || byte == '\r'; });
  if (at != text.end() && *at++ == '\r' && at != text.end() && *at == '\n') ++at;
  return at - text.begin();
}

}  // namespace

BlockReader::BlockReader(Dialect dialect, int32_t line_bytes, int32_t line_cells)
    : dialect_(dialect), line_bytes_(line_bytes), line_cells_(line_cells) {}

std::span<char> BlockReader::load(const Stretch& stretch, int64_t begin, int64_t end) {
  const int64_t size = end - begin;
  if (std::ssize(text_) < size) text_.resize(size);
  if (stretch.path.empty()) {
    std::copy_n(stretch.bytes.data() + begin, size, text_.data());
  } else {
    if (!file_.is_open())
      file_.open(std::filesystem::path(std::u8string(stretch.path.begin(), stretch.path.end())),
                 std::ios::binary);
    if (!file_.seekg(begin).read(text_.data(), size))
      throw InputError(stretch.path + " cannot be read to its end. Another program may be changing it.");
  }
  return std::span(text_).first(size);
}

void BlockReader::read(const Stretch& stretch, Extent& extent, bool seeks, const Visit& visit) {
  if (flags_.empty()) {
    spans_.resize(2 * 4 * kRows);
    first_cells_.resize(kRows + 1);
    lines_.resize(kRows);
    flags_.resize(kRows);
  }
  extent = {extent.begin, extent.until, extent.begin - seeks};
  // The last row runs past the block, so more is loaded until it is whole.
  for (int64_t slack = kFirstSlack; extent.end < extent.until; slack *= 4) {
    const int64_t loaded = std::min(extent.until + std::min<int64_t>(slack, line_bytes_), stretch.size);
    std::span<char> text = load(stretch, extent.end, loaded);
    if (std::exchange(seeks, false)) {
      const size_t skipped = next_line(text);
      text = text.subspan(skipped);
      extent.begin = extent.end += skipped;
    }
    const int64_t valid_end = extent.end + valid_length(text);
    while (extent.end < extent.until) {
      const Rows rows{spans_, first_cells_, lines_, flags_};
      const Split split =
          split_rows(text, stretch.last && loaded == stretch.size, dialect_, rows, extent.until - extent.end);
      for (int32_t& line : rows.lines.first(split.rows)) line += extent.lines;
      if (split.rows > 0) visit(text, rows, split.rows);
      text = text.subspan(split.bytes);
      extent.end += split.bytes;
      extent.lines += split.lines;
      if (!split.full) break;
      if (split.rows > 0) continue;
      extent.is_faulty = std::ssize(spans_) >= 2 * line_cells_;
      if (extent.is_faulty) return;
      spans_.resize(2 * line_cells_);
    }
    extent.is_faulty =
        extent.end > valid_end || (extent.end < extent.until && std::ssize(text) > line_bytes_);
    if (extent.is_faulty || loaded == stretch.size) return;
  }
}

}  // namespace weft::text
