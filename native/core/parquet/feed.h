// Gives rows to a statement that reads them from the view `fed_rows`, whose columns are c0, c1 and so on. The
// statement runs on threads of its own.
#pragma once

#include <condition_variable>
#include <future>
#include <mutex>

#include "core/parquet/arrow.h"
#include "core/parquet/duckdb.h"

namespace weft::parquet {

class Feed : public Resource {
 public:
  Feed(std::shared_ptr<Database> database, std::vector<ArrowType> types, Query statement);
  // A statement that was not finished fails.
  ~Feed() override;

  // Returns when the statement has taken a copy of them all.
  void add(std::span<const text::CsvColumn> columns, int32_t rows);
  void finish();

 private:
  enum class State { open, finished, abandoned, ended };

  int take(ArrowArray& batch);
  void set_state(State state);

  ArrowTable table_;
  ArrowStream stream_;
  Connection connection_;
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::open;
  ArrowArray offered_;
  // Last, so that it is waited for before the rest goes.
  std::shared_future<void> running_;
};

}  // namespace weft::parquet
