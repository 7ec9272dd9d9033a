#include "core/parquet/scan.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <future>
#include <optional>

#include "core/errors.h"

namespace weft::parquet {
namespace {

using text::ColumnType;
using text::TypedColumn;

constexpr std::pair<Type, ColumnType> kTypes[] = {
    {kInteger, ColumnType::int32},     {kBigint, ColumnType::int64},
    {kFloat, ColumnType::float32},     {kDouble, ColumnType::float64},
    {kDate, ColumnType::days},         {kTimestamp, ColumnType::micros},
    {kTimestampNs, ColumnType::nanos}, {kTimestampTz, ColumnType::utc_micros},
    {kVarchar, ColumnType::text}};

ColumnType column_type(int type) {
  for (const auto& [theirs, ours] : kTypes) {
    if (theirs == type) return ours;
  }
  throw Error("internal", "A column has a type that must be cast");
}

void copy_texts(std::span<const Varchar> cells, TypedColumn& column) {
  size_t bytes = 0;
  for (size_t row = 0; row < cells.size(); ++row) bytes += column.has_value(row) ? cells[row].length : 0;
  require(bytes < 1 << 30, "The rows hold too much text");
  column.data.resize(bytes + Varchar::kLongestInline);
  column.spans.resize(2 * cells.size());
  char *const start = column.data.data(), *at = start;
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::string_view text = column.has_value(row) ? cells[row].text() : std::string_view();
    if (text.size() > Varchar::kLongestInline)
      std::memcpy(at, text.data(), text.size());
    else
      std::memcpy(at, cells[row].inlined, Varchar::kLongestInline);
    const std::string_view inner = text::trimmed({at, text.size()});
    column.spans[2 * row] = static_cast<int32_t>(inner.data() - start);
    column.spans[2 * row + 1] = static_cast<int32_t>(inner.data() + inner.size() - start);
    at += text.size();
  }
  std::fill_n(at, Varchar::kLongestInline, 0);
}

// A chunk that is kept costs DuckDB many times its size, so its cells are copied and it goes at once.
void copy_vector(Handle vector, int32_t rows, TypedColumn& column) {
  const uint64_t* const present = duckdb().vector_get_validity(vector);
  const void* const data = duckdb().vector_get_data(vector);
  column.rows = rows;
  column.present.assign(present, present + (present ? (rows + 63) / 64 : 0));
  if (column.type == ColumnType::text)
    return copy_texts({static_cast<const Varchar*>(data), 0u + rows}, column);
  const char* const bytes = static_cast<const char*>(data);
  column.data.assign(bytes, bytes + rows * text::cell_bytes(column.type));
}

}  // namespace

class Scan::Lane {
 public:
  using Columns = std::vector<TypedColumn>;

  Lane(std::shared_ptr<Database> database, Query query)
      : connection_(std::move(database)), query_(std::move(query)) {}
  ~Lane() { is_over_ = true; }

  void fill(size_t count, std::launch policy) {
    wait();
    if (ready_.size() < count && !is_over_) filling_ = std::async(policy, [this, count] { read(count); });
  }

  void wait() {
    if (filling_.valid()) filling_.get();
  }

  // The last chunks' memory is used again.
  std::span<const Columns> take(size_t count) {
    wait();
    for (Columns& columns : taken_) spare_.push_back(std::move(columns));
    taken_.clear();
    for (; taken_.size() < count && !ready_.empty(); ready_.pop_front())
      taken_.push_back(std::move(ready_.front()));
    return taken_;
  }

 private:
  void read(size_t count) {
    if (!result_) result_.emplace(connection_, query_);
    while (ready_.size() < count && !is_over_) {
      const Owned chunk = result_->fetch();
      if (!chunk.handle) return void(is_over_ = true);
      if (spare_.empty()) {
        spare_.emplace_back();
        for (size_t at = 0; at < result_->columns(); ++at)
          spare_.back().push_back({column_type(result_->type_of(at))});
      }
      Columns& columns = ready_.emplace_back(std::move(spare_.back()));
      spare_.pop_back();
      const auto rows = static_cast<int32_t>(duckdb().data_chunk_get_size(chunk.handle));
      for (size_t at = 0; at < columns.size(); ++at)
        copy_vector(duckdb().data_chunk_get_vector(chunk.handle, at), rows, columns[at]);
    }
  }

  Connection connection_;
  Query query_;
  std::optional<Result> result_;
  std::deque<Columns> ready_;
  std::vector<Columns> taken_, spare_;
  std::atomic<bool> is_over_ = false;
  // Last, so that it is waited for before the rest goes.
  std::future<void> filling_;
};

Scan::Scan(const std::shared_ptr<Database>& database, std::vector<Query> queries, bool reads_ahead)
    : reads_ahead_(reads_ahead) {
  require(!queries.empty(), "A scan needs a query");
  for (Query& query : queries) lanes_.push_back(std::make_unique<Lane>(database, std::move(query)));
}

Scan::~Scan() = default;

int64_t Scan::advance(size_t count) {
  chunks_.clear();
  for (const auto& lane : lanes_)
    lane->fill(count, reads_ahead_ ? std::launch::async : std::launch::deferred);
  std::vector<text::TypedChunk> chunks;
  for (const auto& lane : lanes_) {
    const std::span<const Lane::Columns> taken = lane->take(count);
    if (reads_ahead_) lane->fill(count, std::launch::async);
    if (lane == lanes_.front()) {
      for (const Lane::Columns& columns : taken) chunks.push_back({columns.front().rows, {}});
    }
    const auto rows_of = [](const Lane::Columns& columns) { return columns.front().rows; };
    if (!std::ranges::equal(taken, chunks, {}, rows_of, &text::TypedChunk::rows))
      throw Error("internal", "its columns differ in length");
    for (size_t at = 0; at < taken.size(); ++at) {
      for (const TypedColumn& column : taken[at]) chunks[at].columns.push_back(&column);
    }
  }
  chunks_ = std::move(chunks);
  int64_t rows = 0;
  for (const text::TypedChunk& chunk : chunks_) rows += chunk.rows;
  return rows;
}

}  // namespace weft::parquet
