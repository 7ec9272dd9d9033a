#include "core/parquet/arrow.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/errors.h"

namespace weft::parquet {
namespace {

constexpr const char* kFormats[] = {"b", "l", "f", "g", "U"};
constexpr int64_t kNullable = 2;
constexpr size_t kBatchBytes = 8 << 20;
constexpr int32_t kStripRows = 64;

class Column {
 public:
  explicit Column(ArrowType type) : type_(type) {}

  // Returns the bytes that it holds so far.
  size_t append(const text::CsvColumn& cells, int32_t first, int32_t end) {
    present_.resize((rows_ + end - first + 7) / 8, 0xff);
    std::visit([&](const auto& some) { add(some, first, end); }, cells);
    return values_.size() + sizeof(int64_t) * offsets_.size();
  }

  ArrowArray* array() {
    const bool is_text = type_ == ArrowType::text;
    // Even an empty buffer needs an address.
    values_.reserve(1);
    buffers_ = {present_.data(), is_text ? static_cast<const void*>(offsets_.data()) : values_.data(),
                values_.data()};
    array_ = {rows_, missing_, 0, is_text ? 3 : 2, 0, buffers_.data()};
    array_.release = [](ArrowArray* self) { self->release = nullptr; };
    return &array_;
  }

 private:
  void leave_empty() {
    present_[rows_ / 8] &= static_cast<uint8_t>(~(1 << rows_ % 8));
    ++missing_;
  }

  template <class Target, class T>
  void convert(std::span<const T> cells) {
    const int64_t rows = rows_ + std::ssize(cells);
    values_.resize(std::is_same_v<Target, bool> ? (rows + 7) / 8 : rows * sizeof(Target));
    for (const double number : cells) {
      if (std::isnan(number)) {
        leave_empty();
      } else if constexpr (std::is_same_v<Target, bool>) {
        values_[rows_ / 8] |= static_cast<uint8_t>((number != 0) << rows_ % 8);
      } else {
        if constexpr (std::is_same_v<Target, int64_t>)
          require(std::abs(number) < 0x1p63, "A whole number is too large for Parquet");
        put(static_cast<Target>(number));
      }
      ++rows_;
    }
  }

  template <class T>
  void put(T value) {
    std::memcpy(&values_[rows_ * sizeof value], &value, sizeof value);
  }

  template <class T>
  void add(std::span<const T> all, int32_t first, int32_t end) {
    const std::span<const T> cells = all.subspan(first, end - first);
    require(type_ != ArrowType::text, "A column of texts was given numbers");
    if (type_ == ArrowType::boolean) convert<bool>(cells);
    if (type_ == ArrowType::int64) convert<int64_t>(cells);
    if (type_ == ArrowType::float32) convert<float>(cells);
    if (type_ == ArrowType::float64) convert<double>(cells);
  }

  void add(const std::vector<text::CodedTexts>& choices, int32_t first, int32_t end) {
    const bool is_text = type_ == ArrowType::text;
    require(is_text || type_ == ArrowType::int64, "A column of numbers was given texts");
    if (!is_text) values_.resize((rows_ + end - first) * sizeof(int64_t));
    for (int32_t row = first; row < end; ++row, ++rows_) {
      const std::optional<std::string_view> cell = text::text_at(choices, row);
      if (!cell) {
        leave_empty();
      } else if (is_text) {
        values_.insert(values_.end(), cell->begin(), cell->end());
      } else {
        int64_t whole = 0;
        require(std::from_chars(cell->data(), cell->data() + cell->size(), whole).ec == std::errc(),
                "A whole number is too large for Parquet");
        put(whole);
      }
      if (is_text) offsets_.push_back(std::ssize(values_));
    }
  }

  ArrowType type_;
  int64_t rows_ = 0, missing_ = 0;
  std::vector<uint8_t> present_, values_;
  std::vector<int64_t> offsets_{0};
  std::array<const void*, 3> buffers_{};
  ArrowArray array_;
};

struct Batch {
  std::vector<Column> columns;
  std::vector<ArrowArray*> places;
  const void* present = nullptr;
};

}  // namespace

ArrowTable::ArrowTable(std::vector<ArrowType> types)
    : types_(std::move(types)), names_(types_.size(), "c"), fields_(types_.size()) {
  for (size_t at = 0; at < types_.size(); ++at) {
    names_[at] += std::to_string(at);
    fields_[at] = {kFormats[static_cast<int>(types_[at])], names_[at].c_str(), nullptr, kNullable};
    places_.push_back(&fields_[at]);
  }
}

ArrowSchema ArrowTable::schema() { return {"+s", "", nullptr, 0, std::ssize(places_), places_.data()}; }

ArrowArray ArrowTable::copy(std::span<const text::CsvColumn> columns, int32_t first, int32_t end) const {
  require(columns.size() == types_.size(), "A batch has other columns than its table");
  auto batch = std::make_unique<Batch>();
  batch->columns = std::vector<Column>(types_.begin(), types_.end());
  int32_t row = first;
  for (size_t bytes = 0; row < end && bytes < kBatchBytes;) {
    const int32_t next = row + std::min({end - row, 1 + row - first, kStripRows});
    bytes = 0;
    for (size_t at = 0; at < columns.size(); ++at) bytes += batch->columns[at].append(columns[at], row, next);
    row = next;
  }
  for (Column& column : batch->columns) batch->places.push_back(column.array());
  ArrowArray array{row - first, 0, 0, 1, std::ssize(columns), &batch->present, batch->places.data()};
  array.release = [](ArrowArray* self) {
    delete static_cast<Batch*>(self->owner);
    self->release = nullptr;
  };
  array.owner = batch.release();
  return array;
}

}  // namespace weft::parquet
