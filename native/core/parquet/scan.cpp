#include "core/parquet/scan.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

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

  Lane(std::shared_ptr<Database> database, Query query, int64_t most_bytes)
      : connection_(std::move(database)), query_(std::move(query)), most_bytes_(most_bytes) {
    if (most_bytes > 0) reader_ = std::thread([this] { read_ahead(); });
  }

  ~Lane() {
    {
      const std::lock_guard lock(mutex_);
      is_over_ = true;
    }
    wake();
    if (reader_.joinable()) reader_.join();
  }

  // The next chunk, or null at the end.
  const Columns* peek() {
    std::unique_lock lock(mutex_);
    if (ready_.empty() && !is_over_ && !reader_.joinable()) read_one(lock);
    if (ready_.empty()) wake();
    filled_.wait(lock, [this] { return !ready_.empty() || is_over_; });
    if (ready_.empty() && error_) std::rethrow_exception(error_);
    return ready_.empty() ? nullptr : &ready_.front();
  }

  // Valid until `recycle`.
  const Columns* take() {
    if (!peek()) return nullptr;
    const std::lock_guard lock(mutex_);
    held_bytes_ -= bytes_of(ready_.front());
    taken_.push_back(std::move(ready_.front()));
    ready_.pop_front();
    return &taken_.back();
  }

  void recycle() {
    const std::lock_guard lock(mutex_);
    for (; !taken_.empty(); taken_.pop_back()) spare_.push_back(std::move(taken_.back()));
  }

  // Not done for each chunk that is taken, which would cost the taker more than the chunk.
  void wake() { emptied_.notify_one(); }

 private:
  static int64_t bytes_of(const Columns& columns) {
    int64_t bytes = 0;
    for (const TypedColumn& column : columns) bytes += column.bytes();
    return bytes;
  }

  void read_ahead() {
    for (std::unique_lock lock(mutex_);; read_one(lock)) {
      emptied_.wait(lock, [this] { return is_over_ || held_bytes_ < most_bytes_; });
      if (is_over_) return;
    }
  }

  void read_one(std::unique_lock<std::mutex>& lock) {
    Columns columns;
    if (!spare_.empty()) {
      columns = std::move(spare_.back());
      spare_.pop_back();
    }
    lock.unlock();
    bool has_rows = false;
    std::exception_ptr error;
    try {
      has_rows = decode(columns);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    error_ = error;
    is_over_ |= !has_rows;
    if (has_rows) held_bytes_ += bytes_of(ready_.emplace_back(std::move(columns)));
    filled_.notify_one();
  }

  bool decode(Columns& columns) {
    if (!result_) result_.emplace(connection_, query_);
    const Owned chunk = result_->fetch();
    if (!chunk.handle) return false;
    while (columns.size() < result_->columns())
      columns.push_back({column_type(result_->type_of(columns.size()))});
    const auto rows = static_cast<int32_t>(duckdb().data_chunk_get_size(chunk.handle));
    for (size_t at = 0; at < columns.size(); ++at)
      copy_vector(duckdb().data_chunk_get_vector(chunk.handle, at), rows, columns[at]);
    return true;
  }

  Connection connection_;
  const Query query_;
  const int64_t most_bytes_;
  std::optional<Result> result_;
  std::mutex mutex_;
  std::condition_variable filled_, emptied_;
  std::deque<Columns> ready_, taken_, spare_;
  int64_t held_bytes_ = 0;
  bool is_over_ = false;
  std::exception_ptr error_;
  std::thread reader_;
};

Scan::Scan(const std::shared_ptr<Database>& database, const std::vector<std::vector<Query>>& stripes,
           int64_t bytes_ahead) {
  for (const std::vector<Query>& queries : stripes) {
    require(!queries.empty(), "A stripe needs a query");
    const int64_t share = bytes_ahead / std::ssize(stripes) / std::ssize(queries);
    Stripe& stripe = stripes_.emplace_back();
    for (const Query& query : queries) stripe.push_back(std::make_unique<Lane>(database, query, share));
  }
}

Scan::~Scan() = default;

Scan::Stripe* Scan::next_stripe() {
  if (stripes_.size() == 1) return stripes_[0][0]->peek() ? &stripes_[0] : nullptr;
  const auto group_of = [](Stripe& stripe) {
    const Lane::Columns* const next = stripe[0]->peek();
    require(!next || next->back().type == ColumnType::int64, "A stripe needs its row groups' numbers");
    return next ? next->back().at<int64_t>(0) : INT64_MAX;
  };
  if (current_ && group_of(*current_) == row_group_) return current_;
  current_ = &*std::ranges::min_element(stripes_, {}, group_of);
  row_group_ = group_of(*current_);
  return row_group_ == INT64_MAX ? current_ = nullptr : current_;
}

int64_t Scan::advance(size_t count) {
  chunks_.clear();
  for (const Stripe& stripe : stripes_) std::ranges::for_each(stripe, &Lane::recycle);
  int64_t rows = 0;
  for (Stripe* stripe; chunks_.size() < count && (stripe = next_stripe());) {
    text::TypedChunk chunk{stripe->front()->peek()->front().rows, {}};
    for (const auto& lane : *stripe) {
      const Lane::Columns* const columns = lane->take();
      if (!columns || columns->front().rows != chunk.rows)
        throw Error("internal", "its columns differ in length");
      for (const TypedColumn& column : *columns) chunk.columns.push_back(&column);
      if (stripes_.size() > 1 && lane == stripe->front()) chunk.columns.pop_back();
    }
    rows += chunks_.emplace_back(std::move(chunk)).rows;
    if (chunks_.size() % 64 == 0) std::ranges::for_each(*stripe, &Lane::wake);
  }
  for (const Stripe& stripe : stripes_) std::ranges::for_each(stripe, &Lane::wake);
  return rows;
}

}  // namespace weft::parquet
