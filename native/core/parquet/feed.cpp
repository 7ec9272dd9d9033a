#include "core/parquet/feed.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/errors.h"

namespace weft::parquet {

Feed::Feed(std::shared_ptr<Database> database, std::vector<ArrowType> types, Query statement)
    : table_(std::move(types)),
      stream_{
          [](ArrowStream* self, ArrowSchema* schema) {
            *schema = static_cast<Feed*>(self->owner)->table_.schema();
            return 0;
          },
          [](ArrowStream* self, ArrowArray* batch) { return static_cast<Feed*>(self->owner)->take(*batch); },
          [](ArrowStream*) { return "The rows were abandoned"; },
          [](ArrowStream* self) { self->release = nullptr; }, this},
      connection_(std::move(database)) {
  if (duckdb().arrow_scan(connection_.handle(), "fed_rows", &stream_) != 0)
    throw Error("internal", "DuckDB could not take the rows");
  running_ = std::async(std::launch::async, [this, query = std::move(statement)] {
    const std::unique_ptr<Feed, void (*)(Feed*)> ends(this,
                                                      [](Feed* feed) { feed->set_state(State::ended); });
    for (Result result(connection_, query); result.fetch().handle;) {
    }
  });
}

Feed::~Feed() { set_state(State::abandoned); }

// A batch without a `release` ends the rows.
int Feed::take(ArrowArray& batch) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return offered_.release || state_ != State::open; });
  if (state_ == State::abandoned) return ECANCELED;
  batch = std::exchange(offered_, {});
  changed_.notify_all();
  return 0;
}

void Feed::set_state(State state) {
  const std::lock_guard lock(mutex_);
  state_ = std::max(state_, state);
  changed_.notify_all();
}

void Feed::add(std::span<const text::CsvColumn> columns, int32_t rows) {
  text::check_rows(columns, rows);
  for (int32_t first = 0; first < rows;) {
    const ArrowArray batch = table_.copy(columns, first, rows);
    first += static_cast<int32_t>(batch.length);
    std::unique_lock lock(mutex_);
    offered_ = batch;
    changed_.notify_all();
    changed_.wait(lock, [this] { return !offered_.release || state_ == State::ended; });
    if (offered_.release) offered_.release(&offered_);
    const bool has_ended = state_ == State::ended;
    lock.unlock();
    if (has_ended) return running_.get();
  }
}

void Feed::finish() {
  set_state(State::finished);
  running_.get();
}

}  // namespace weft::parquet
