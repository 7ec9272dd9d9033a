// The part of DuckDB's C API that Parquet needs. Its npm package has no header and may be installed after the
// addon is built, so the functions are looked up in the library that JavaScript has already loaded.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.h"

namespace weft::parquet {

// Any of DuckDB's opaque pointers.
using Handle = void*;

struct RawResult {
  uint64_t deprecated[5];
  Handle internal;
};

void* find_in_duckdb(const char* name);

template <class Signature>
struct Function {
  Signature* call;
  Function(const char* name) : call(reinterpret_cast<Signature*>(find_in_duckdb(name))) {}
  auto operator()(auto... arguments) const { return call(arguments...); }
};

// An `int` result is 0 for success.
struct Api {
#define WEFT_DUCKDB(name, ...) Function<__VA_ARGS__> name = "duckdb_" #name
  WEFT_DUCKDB(create_config, int(Handle*));
  WEFT_DUCKDB(set_config, int(Handle, const char*, const char*));
  WEFT_DUCKDB(destroy_config, void(Handle*));
  WEFT_DUCKDB(open_ext, int(const char*, Handle*, Handle, char**));
  WEFT_DUCKDB(close, void(Handle*));
  WEFT_DUCKDB(connect, int(Handle, Handle*));
  WEFT_DUCKDB(disconnect, void(Handle*));
  WEFT_DUCKDB(query, int(Handle, const char*, RawResult*));
  WEFT_DUCKDB(prepare, int(Handle, const char*, Handle*));
  WEFT_DUCKDB(prepare_error, const char*(Handle));
  WEFT_DUCKDB(bind_varchar_length, int(Handle, uint64_t, const char*, uint64_t));
  WEFT_DUCKDB(execute_prepared_streaming, int(Handle, RawResult*));
  WEFT_DUCKDB(destroy_prepare, void(Handle*));
  WEFT_DUCKDB(result_error, const char*(RawResult*));
  WEFT_DUCKDB(column_count, uint64_t(RawResult*));
  WEFT_DUCKDB(column_type, int(RawResult*, uint64_t));
  WEFT_DUCKDB(fetch_chunk, Handle(RawResult));
  WEFT_DUCKDB(destroy_result, void(RawResult*));
  WEFT_DUCKDB(data_chunk_get_size, uint64_t(Handle));
  WEFT_DUCKDB(data_chunk_get_vector, Handle(Handle, uint64_t));
  WEFT_DUCKDB(destroy_data_chunk, void(Handle*));
  WEFT_DUCKDB(vector_get_data, void*(Handle));
  WEFT_DUCKDB(vector_get_validity, uint64_t*(Handle));
  WEFT_DUCKDB(arrow_scan, int(Handle, const char*, void*));
#undef WEFT_DUCKDB
};

const Api& duckdb();

// DuckDB's numbers for its types.
enum Type : int {
  kBoolean = 1,
  kInteger = 4,
  kBigint = 5,
  kFloat = 10,
  kDouble = 11,
  kTimestamp = 12,
  kDate = 13,
  kVarchar = 17,
  kTimestampNs = 22,
  kTimestampTz = 31,
};

// A cell of a VARCHAR vector.
struct Varchar {
  static constexpr uint32_t kLongestInline = 12;
  uint32_t length;
  char inlined[kLongestInline];

  std::string_view text() const;
};

class Owned {
 public:
  explicit Owned(Function<void(Handle*)> destroy, Handle owned = nullptr)
      : handle(owned), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  ~Owned() { destroy_(&handle); }

  Handle handle;

 private:
  Function<void(Handle*)> destroy_;
};

// Until `threads` is set, it has none of its own: each query runs on the thread that asks for its rows.
class Database : public Resource {
 public:
  Database();
  Handle handle() const { return database_.handle; }

 private:
  Owned database_{duckdb().close};
};

class Connection {
 public:
  explicit Connection(std::shared_ptr<Database> database);
  Handle handle() const { return connection_.handle; }

 private:
  std::shared_ptr<Database> database_;
  Owned connection_{duckdb().disconnect};
};

struct Query {
  std::string sql;
  std::vector<std::string> parameters;
};

// A query under way. Its errors have DuckDB's message.
class Result {
 public:
  Result(const Connection& connection, const Query& query);

  size_t columns() { return duckdb().column_count(&result_.raw); }
  int type_of(size_t column) { return duckdb().column_type(&result_.raw, column); }
  // The next chunk, which has no handle at the end.
  Owned fetch();

 private:
  void throw_any_error();

  Owned statement_{duckdb().destroy_prepare};
  struct Held {
    RawResult raw{};
    ~Held() { duckdb().destroy_result(&raw); }
  } result_;
};

// The rows of a short answer. A cell that is no VARCHAR is empty.
std::vector<std::vector<std::string>> ask(std::shared_ptr<Database> database, const Query& query);

}  // namespace weft::parquet
