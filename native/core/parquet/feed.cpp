#include "core/parquet/feed.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/errors.h"

namespace weft::parquet {
namespace {

// Fills one of DuckDB's vectors with the rows from `first`.
struct Filler {
  Handle vector;
  Type type;
  int32_t first, rows;

  void leave_empty(int32_t row) const {
    duckdb().vector_ensure_validity_writable(vector);
    duckdb().vector_get_validity(vector)[row / 64] &= ~(uint64_t{1} << row % 64);
  }

  template <class Target, class T>
  void convert(std::span<const T> cells) const {
    Target* const target = static_cast<Target*>(duckdb().vector_get_data(vector));
    for (int32_t row = 0; row < rows; ++row) {
      const auto number = static_cast<double>(cells[first + row]);
      if (std::isnan(number)) {
        leave_empty(row);
        continue;
      }
      if constexpr (std::is_same_v<Target, int64_t>)
        require(std::abs(number) < 0x1p63, "A whole number is too large for Parquet");
      target[row] = static_cast<Target>(number);
    }
  }

  template <class T>
  void operator()(std::span<const T> cells) const {
    require(type != kVarchar, "A column of texts was given numbers");
    if (type == kBoolean) convert<bool>(cells);
    if (type == kBigint) convert<int64_t>(cells);
    if (type == kFloat) convert<float>(cells);
    if (type == kDouble) convert<double>(cells);
  }

  void operator()(const std::vector<text::CodedTexts>& choices) const {
    require(type == kVarchar || type == kBigint, "A column of numbers was given texts");
    auto* const wholes = static_cast<int64_t*>(duckdb().vector_get_data(vector));
    for (int32_t row = 0; row < rows; ++row) {
      const std::optional<std::string_view> cell = text::text_at(choices, first + row);
      if (!cell)
        leave_empty(row);
      else if (type == kVarchar)
        duckdb().unsafe_vector_assign_string_element_len(vector, row, cell->data(), cell->size());
      else
        require(std::from_chars(cell->data(), cell->data() + cell->size(), wholes[row]).ec == std::errc(),
                "A whole number is too large for Parquet");
    }
  }
};

}  // namespace

Feed::Feed(std::shared_ptr<Database> database, std::vector<Type> types, Query statement)
    : connection_(std::move(database)), types_(std::move(types)) {
  register_function();
  running_ = std::async(std::launch::async, [this, query = std::move(statement)] {
    const std::unique_ptr<Feed, void (*)(Feed*)> ends(this,
                                                      [](Feed* feed) { feed->set_state(State::ended); });
    for (Result result(connection_, query); result.fetch().handle;) {
    }
  });
}

Feed::~Feed() { set_state(State::abandoned); }

void Feed::register_function() {
  const Api& api = duckdb();
  const Owned function(api.destroy_table_function, api.create_table_function());
  api.table_function_set_name(function.handle, "fed_rows");
  api.table_function_set_extra_info(function.handle, this, nullptr);
  api.table_function_set_bind(function.handle, [](Handle info) {
    int column = 0;
    for (const Type type : static_cast<Feed*>(duckdb().bind_get_extra_info(info))->types_) {
      const Owned logical(duckdb().destroy_logical_type, duckdb().create_logical_type(type));
      duckdb().bind_add_result_column(info, std::to_string(column++).insert(0, 1, 'c').c_str(),
                                      logical.handle);
    }
  });
  api.table_function_set_init(function.handle, [](Handle) {});
  api.table_function_set_function(function.handle, [](Handle info, Handle chunk) {
    try {
      static_cast<Feed*>(duckdb().function_get_extra_info(info))->give_chunk(chunk);
    } catch (const std::exception& error) {
      duckdb().function_set_error(info, error.what());
    }
  });
  if (api.register_table_function(connection_.handle(), function.handle) != 0)
    throw Error("internal", "DuckDB could not take the rows");
}

void Feed::give_chunk(Handle chunk) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return next_ < rows_ || state_ != State::open; });
  if (state_ == State::abandoned) throw Cancelled();
  const int32_t rows = std::min(rows_ - next_, static_cast<int32_t>(duckdb().vector_size()));
  for (size_t at = 0; rows > 0 && at < types_.size(); ++at)
    std::visit(Filler{duckdb().data_chunk_get_vector(chunk, at), types_[at], next_, rows}, columns_[at]);
  duckdb().data_chunk_set_size(chunk, rows);
  if ((next_ += rows) == rows_) changed_.notify_all();
}

void Feed::set_state(State state) {
  const std::lock_guard lock(mutex_);
  state_ = std::max(state_, state);
  changed_.notify_all();
}

void Feed::add(std::span<const text::CsvColumn> columns, int32_t rows) {
  require(columns.size() == types_.size(), "A batch has other columns than its table");
  text::check_rows(columns, rows);
  std::unique_lock lock(mutex_);
  columns_ = columns, next_ = 0, rows_ = rows;
  changed_.notify_all();
  changed_.wait(lock, [this] { return next_ == rows_ || state_ == State::ended; });
  next_ = rows_;
  const bool has_ended = state_ == State::ended;
  lock.unlock();
  if (has_ended) running_.get();
}

void Feed::finish() {
  set_state(State::finished);
  running_.get();
}

}  // namespace weft::parquet
