// Rows and columns of tables, on their way to and from JavaScript.
#pragma once

#include <vector>

#include "binding/call.h"
#include "core/text/csv_lines.h"
#include "core/text/typed_columns.h"

namespace weft::binding {

template <class T>
Napi::Value typed_copy(const Call& call, const std::vector<T>& values) {
  auto array = Napi::TypedArrayOf<T>::New(call.env(), values.size());
  std::copy(values.begin(), values.end(), array.Data());
  return array;
}

template <class Read>
auto read_list(const Call& call, const char* name, Read&& read) {
  std::vector<decltype(read(call))> items;
  const Call list = call.nested(name);
  for (int32_t at = 0, length = list.index("length"); at < length; ++at)
    items.push_back(read(list.nested(std::to_string(at).c_str())));
  return items;
}

inline std::vector<std::string> read_texts(const Call& call, const char* name) {
  std::vector<std::string> texts;
  const Call list = call.nested(name);
  for (int32_t at = 0, length = list.index("length"); at < length; ++at)
    texts.push_back(list.text(std::to_string(at).c_str()));
  return texts;
}

inline Napi::Object wrap_batch(const Call& call, const text::OwnedRows& rows) {
  Napi::Object batch = Napi::Object::New(call.env());
  batch["rows"] = static_cast<double>(rows.flags.size());
  batch["bytes"] = Napi::Buffer<char>::Copy(call.env(), rows.bytes.data(), rows.bytes.size());
  batch["spans"] = typed_copy(call, rows.spans);
  batch["firstCells"] = typed_copy(call, rows.first_cells);
  batch["lines"] = typed_copy(call, rows.lines);
  batch["flags"] = typed_copy(call, rows.flags);
  return batch;
}

template <class T>
std::span<const T> chunk_or_array(const Call& call, const char* name) {
  if (call.get(name).IsTypedArray()) return call.chunk<T>(name);
  const Array<const T> array = call.array_at<const T>(name, kHost);
  return {array.data(), static_cast<size_t>(array.size())};
}

inline text::CsvColumn read_csv_column(const Call& column) {
  if (column.has("integers")) return std::span<const int32_t>(column.chunk<int32_t>("integers"));
  if (column.has("floats")) return std::span<const float>(column.chunk<float>("floats"));
  if (column.has("doubles")) return std::span<const double>(column.chunk<double>("doubles"));
  if (column.has("flags")) return std::span<const uint8_t>(column.chunk<uint8_t>("flags"));
  return read_list(column, "texts", [](const Call& texts) {
    return text::CodedTexts{texts.chunk<int32_t>("codes"), chunk_or_array<int64_t>(texts, "offsets"),
                            chunk_or_array<uint8_t>(texts, "bytes")};
  });
}

}  // namespace weft::binding
