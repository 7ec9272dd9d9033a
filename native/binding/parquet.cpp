// Parquet, through DuckDB. JavaScript writes the queries, and the rows never pass through it.
#include "binding/call.h"
#include "binding/rows.h"
#include "core/parquet/feed.h"
#include "core/parquet/scan.h"

namespace weft::binding {
namespace {

constexpr std::string_view kArrowTypes[] = {"boolean", "int64", "float32", "float64", "text"};

std::shared_ptr<parquet::Database> read_database(const Call& call) {
  return call.resource<parquet::Database>("database", kHost);
}

parquet::Query read_query(const Call& call) { return {call.text("sql"), read_texts(call, "parameters")}; }

const Export open_duckdb("openDuckDb", [](Call& call) {
  return wrap_resource(call.env(), std::make_shared<parquet::Database>());
});

const Export ask_duckdb("askDuckDb", [](Call& call) {
  Napi::Array rows = Napi::Array::New(call.env());
  for (const std::vector<std::string>& row : parquet::ask(read_database(call), read_query(call))) {
    Napi::Array cells = Napi::Array::New(call.env());
    for (const std::string& cell : row) cells.Set(cells.Length(), cell);
    rows.Set(rows.Length(), cells);
  }
  return rows;
});

const Export open_scan("openScan", [](Call& call) {
  const auto stripes =
      read_list(call, "stripes", [](const Call& stripe) { return read_list(stripe, "queries", read_query); });
  return wrap_resource(
      call.env(), std::make_shared<parquet::Scan>(read_database(call), stripes, call.index("bytesAhead")));
});

const Export advance_scan("advanceScan", [](Call& call) {
  const auto scan = call.resource<parquet::Scan>("scan", kHost);
  Napi::Object result = Napi::Object::New(call.env());
  result["rows"] = static_cast<double>(scan->advance(call.index("chunks", 1)));
  result["chunks"] = static_cast<double>(scan->chunks().size());
  return result;
});

// The first that the scan holds.
const Export spell_chunk("spellChunk", [](Call& call) {
  const std::span<const text::TypedChunk> chunks = call.resource<parquet::Scan>("scan", kHost)->chunks();
  require(!chunks.empty(), "The scan holds no rows");
  const int32_t width = call.index("width", 0, 1 << 16);
  text::OwnedRows spelled;
  for (int32_t row = 0; row < chunks[0].rows; ++row) spelled.add(chunks[0], row, width);
  return wrap_batch(call, spelled);
});

const Export open_feed("openFeed", [](Call& call) {
  const std::vector<parquet::ArrowType> types = read_list(call, "columns", [](const Call& column) {
    return column.choice<parquet::ArrowType>("type", kArrowTypes);
  });
  return wrap_resource(call.env(),
                       std::make_shared<parquet::Feed>(read_database(call), types, read_query(call)));
});

const Export feed_rows("feedRows", [](Call& call) {
  call.resource<parquet::Feed>("feed", kHost)
      ->add(read_list(call, "columns", read_csv_column), call.index("rows"));
  return call.undefined();
});

const Export finish_feed("finishFeed", [](Call& call) {
  call.resource<parquet::Feed>("feed", kHost)->finish();
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
