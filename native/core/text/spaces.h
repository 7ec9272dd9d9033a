// The spaces that JavaScript trims.
#pragma once

#include <string_view>

namespace weft::text {

using Text = std::u8string_view;

inline constexpr std::u8string_view kWideSpaces[] = {
    u8"\u00a0", u8"\u1680", u8"\u2000", u8"\u2001", u8"\u2002", u8"\u2003", u8"\u2004",
    u8"\u2005", u8"\u2006", u8"\u2007", u8"\u2008", u8"\u2009", u8"\u200a", u8"\u2028",
    u8"\u2029", u8"\u202f", u8"\u205f", u8"\u3000", u8"\ufeff"};

inline bool is_ascii_space(char8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// The length of the space that the text begins with.
inline size_t leading_space(Text text) {
  if (text.empty() || text.front() < 0x80) return !text.empty() && is_ascii_space(text.front());
  for (const Text space : kWideSpaces)
    if (text.starts_with(space)) return space.size();
  return 0;
}

inline size_t trailing_space(Text text) {
  if (text.empty() || text.back() < 0x80) return !text.empty() && is_ascii_space(text.back());
  for (const Text space : kWideSpaces)
    if (text.ends_with(space)) return space.size();
  return 0;
}

}  // namespace weft::text
