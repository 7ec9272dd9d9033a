#include "core/parquet/duckdb.h"

#include <cstring>

#include "core/errors.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace weft::parquet {
namespace {

constexpr const char* kSettings[][2] = {
    {"autoinstall_known_extensions", "false"},
    {"autoload_known_extensions", "false"},
    {"temp_directory", ""},
    {"threads", "1"},
    {"async_threads", "0"},
    // Each of these would hold many chunks, or a whole row group, which is slower too.
    {"enable_external_file_cache", "false"},
    {"read_ahead_depth", "0"},
};
constexpr const char* kSessionSettings =
    "SET streaming_buffer_size = '1KB'; SET disable_parquet_prefetching = true;"
    // Rows that wait to be written take a quarter of this, and would pile up without it.
    "SET operator_memory_limit = '256MB'";

void succeed(int state, const std::string& step) {
  if (state != 0) throw Error("internal", "DuckDB could not " + step);
}

}  // namespace

// The library is found by its own name, and is never let go.
void* find_in_duckdb(const char* name) {
#ifdef _WIN32
  static const HMODULE library = GetModuleHandleW(L"duckdb.dll") ? LoadLibraryW(L"duckdb.dll") : nullptr;
  void* const found = library ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
#else
#ifdef __APPLE__
  constexpr const char* kLibrary = "@rpath/libduckdb.dylib";
#else
  constexpr const char* kLibrary = "libduckdb.so";
#endif
  static void* const library = dlopen(kLibrary, RTLD_LAZY | RTLD_NOLOAD);
  void* const found = library ? dlsym(library, name) : nullptr;
#endif
  succeed(!found, std::string("provide ") + name);
  return found;
}

const Api& duckdb() {
  static const Api api;
  return api;
}

std::string_view Varchar::text() const {
  const char* start = inlined;
  if (length > kLongestInline) std::memcpy(&start, inlined + 4, sizeof start);
  return {start, length};
}

Database::Database() {
  Owned config(duckdb().destroy_config);
  succeed(duckdb().create_config(&config.handle), "start");
  for (const auto& [name, value] : kSettings)
    succeed(duckdb().set_config(config.handle, name, value), std::string("set ") + name);
  succeed(duckdb().open_ext(nullptr, &database_.handle, config.handle, nullptr), "start");
}

Connection::Connection(std::shared_ptr<Database> database) : database_(std::move(database)) {
  succeed(duckdb().connect(database_->handle(), &connection_.handle), "connect");
  succeed(duckdb().query(handle(), kSessionSettings, nullptr), "set up a connection");
}

Result::Result(const Connection& connection, const Query& query) {
  if (duckdb().prepare(connection.handle(), query.sql.c_str(), &statement_.handle) != 0)
    throw Error("internal", duckdb().prepare_error(statement_.handle));
  for (size_t at = 0; at < query.parameters.size(); ++at) {
    const std::string& text = query.parameters[at];
    succeed(duckdb().bind_varchar_length(statement_.handle, at + 1, text.data(), text.size()), "take a name");
  }
  const int state = duckdb().execute_prepared_streaming(statement_.handle, &result_.raw);
  throw_any_error();
  succeed(state, "run a query");
}

Owned Result::fetch() {
  const Handle chunk = duckdb().fetch_chunk(result_.raw);
  if (!chunk) throw_any_error();
  return Owned(duckdb().destroy_data_chunk, chunk);
}

void Result::throw_any_error() {
  if (const char* const message = duckdb().result_error(&result_.raw)) throw Error("internal", message);
}

std::vector<std::vector<std::string>> ask(std::shared_ptr<Database> database, const Query& query) {
  const Connection connection(std::move(database));
  std::vector<std::vector<std::string>> rows;
  for (Result result(connection, query);;) {
    const Owned chunk = result.fetch();
    if (!chunk.handle) return rows;
    for (uint64_t row = 0; row < duckdb().data_chunk_get_size(chunk.handle); ++row) {
      std::vector<std::string>& cells = rows.emplace_back(result.columns());
      for (size_t at = 0; at < cells.size(); ++at) {
        const Handle vector = duckdb().data_chunk_get_vector(chunk.handle, at);
        const uint64_t* const present = duckdb().vector_get_validity(vector);
        if (result.type_of(at) == kVarchar && (!present || present[row / 64] >> row % 64 & 1))
          cells[at] = static_cast<const Varchar*>(duckdb().vector_get_data(vector))[row].text();
      }
    }
  }
}

}  // namespace weft::parquet
