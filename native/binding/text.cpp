// The inner loops of import and export. They work on chunks that JavaScript holds.
#include "binding/call.h"
#include "binding/rows.h"
#include "core/parquet/scan.h"
#include "core/text/csv_lines.h"
#include "core/text/dictionary.h"
#include "core/text/json_lines.h"
#include "core/text/plain_numbers.h"
#include "core/text/sieve.h"
#include "core/text/split_rows.h"

namespace weft::binding {
namespace {

std::span<char> read_text(const Call& call) {
  const std::span<uint8_t> bytes = call.chunk<uint8_t>("bytes");
  return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

text::Cells read_cells(const Call& call) {
  return text::Cells(read_text(call), call.chunk<int32_t>("spans"), call.chunk<int32_t>("picks")).checked();
}

std::shared_ptr<text::Dictionary> read_dictionary(const Call& call) {
  return call.resource<text::Dictionary>("dictionary", kHost);
}

const Export split_rows("splitRows", [](Call& call) {
  const std::string separator = call.text("separator");
  const text::Split split = text::split_rows(read_text(call), call.flag("last"),
                                             {separator, call.flag("quotes"), call.index("width")},
                                             {call.chunk<int32_t>("spans"), call.chunk<int32_t>("firstCells"),
                                              call.chunk<int32_t>("lines"), call.chunk<uint8_t>("flags")});
  Napi::Object result = Napi::Object::New(call.env());
  result["rows"] = static_cast<double>(split.rows);
  result["bytes"] = static_cast<double>(split.bytes);
  result["lines"] = static_cast<double>(split.lines);
  result["full"] = split.full;
  return result;
});

text::NumberStyle read_number_style(Call& call) {
  return {call.text("mark")[0], call.text("group")[0], call.text("currency")};
}

const Export read_plain_numbers("readPlainNumbers", [](Call& call) {
  text::read_plain_numbers(read_cells(call), read_number_style(call), call.chunk<double>("numbers"));
  return call.undefined();
});

const Export read_plain_dates("readPlainDates", [](Call& call) {
  text::read_plain_dates(read_cells(call), call.text("dateLeader")[0], call.chunk<double>("seconds"));
  return call.undefined();
});

const Export new_dictionary("newDictionary", [](Call& call) {
  return wrap_resource(call.env(), std::make_shared<text::Dictionary>());
});

const Export encode_cells("encodeCells", [](Call& call) {
  const auto dictionary = read_dictionary(call);
  if (call.flag("add"))
    dictionary->encode(read_cells(call), call.chunk<int32_t>("codes"));
  else
    dictionary->find(read_cells(call), call.chunk<int32_t>("codes"));
  return call.number_value(dictionary->size());
});

const Export dictionary_arrays("dictionaryArrays", [](Call& call) {
  const auto dictionary = read_dictionary(call);
  Napi::Object result = Napi::Object::New(call.env());
  result["bytes"] = wrap_array(call.env(), kHost, dictionary->bytes());
  result["offsets"] = wrap_array(call.env(), kHost, dictionary->offsets());
  return result;
});

template <class T>
std::span<T> optional_chunk(const Call& call, const char* name) {
  return call.has(name) ? call.chunk<T>(name) : std::span<T>();
}

const Export new_sieve("newSieve", [](Call& call) {
  text::SieveRules rules{call.text("separator"), call.flag("quotes"), call.index("width", 1),
                         call.text("headerId")};
  rules.coded = read_list(call, "coded", [](const Call& item) {
    return text::CodedColumn{item.index("column"), read_dictionary(item)};
  });
  if (call.has("value")) rules.value = call.index("value");
  if (call.has("unrated")) rules.unrated = call.number("unrated");
  if (call.has("time")) rules.time = call.index("time");
  if (call.has("clock")) rules.clock = call.index("clock");
  if (call.has("scale")) {
    const Call scale = call.nested("scale");
    rules.scale = {scale.number("least"), scale.number("below"), scale.number("perSecond")};
  }
  rules.block_bytes = call.index("blockBytes", 1, 1 << 20);
  rules.line_bytes = call.index("lineBytes", 1, 1 << 26);
  rules.line_cells = call.index("lineCells", 1, 1 << 26);
  return wrap_resource(call.env(), std::make_shared<text::Sieve>(std::move(rules)));
});

text::Stretch read_stretch(const Call& call) {
  if (call.has("path"))
    return {call.text("path"),
            {},
            call.integer("begin", 0, call.integer("size", 0, kMaxCount)),
            call.integer("size", 0, kMaxCount),
            true};
  return {{}, read_text(call), 0, std::ssize(read_text(call)), call.flag("last")};
}

const Export cut_json_lines("cutJsonLines", [](Call& call) {
  const std::vector<std::string> keys = read_texts(call, "keys");
  const std::span<char> bytes = read_text(call);
  const text::JsonRows cut =
      text::cut_json_lines({bytes.data(), bytes.size()}, call.flag("last"), keys, call.index("mostRows", 1));
  Napi::Object result = Napi::Object::New(call.env());
  result["batch"] = wrap_batch(call, cut.rows);
  result["odd"] = typed_copy(call, cut.odd);
  result["bytes"] = static_cast<double>(cut.bytes);
  return result;
});

const Export sift_rows("siftRows", [](Call& call) {
  const auto sieve = call.resource<text::Sieve>("sieve");
  const text::Habits habits{read_number_style(call), call.text("dateLeader")[0], call.flag("allOdd")};
  ThreadPool& pool = call.host().pool();
  const text::Sifted sifted =
      call.has("scan") ? sieve->sift(pool, call.resource<parquet::Scan>("scan")->chunks(), habits)
                       : sieve->sift(pool, read_stretch(call), call.index("blocks", 1, 1 << 10), habits);
  Napi::Object result = Napi::Object::New(call.env());
  result["odd"] = wrap_batch(call, sifted.odd);
  result["rows"] = static_cast<double>(sifted.rows);
  result["bytes"] = static_cast<double>(sifted.bytes);
  result["lines"] = static_cast<double>(sifted.lines);
  result["isFaulty"] = sifted.is_faulty;
  return result;
});

const Export join_rows("joinRows", [](Call& call) {
  const Call kept = call.nested("kept");
  const text::Joined joined = call.resource<text::Sieve>("sieve")->join(
      call.host().pool(),
      {kept.chunk<int32_t>("rows"), read_cells(kept), optional_chunk<double>(kept, "value"),
       optional_chunk<double>(kept, "time")},
      {read_list(call, "coded", [](const Call& item) { return item.chunk<int32_t>("codes"); }),
       optional_chunk<double>(call, "value"), optional_chunk<float>(call, "rounded"),
       optional_chunk<double>(call, "time")});
  Napi::Object result = Napi::Object::New(call.env());
  result["rows"] = static_cast<double>(joined.rows);
  result["runs"] = typed_copy(call, joined.runs);
  result["extremes"] = typed_copy(call, joined.extremes);
  result["latest"] = joined.latest;
  result["inEighths"] = joined.in_eighths;
  return result;
});

const Export spell_csv("spellCsv", [](Call& call) {
  ThreadPool& pool = call.host().pool();
  const std::vector<text::CsvLines> pieces = text::spell_csv(
      pool, read_list(call, "columns", read_csv_column), call.index("rows"), call.flag("guards"));
  std::vector<size_t> starts{0};
  double guarded = 0;
  for (const text::CsvLines& piece : pieces) {
    starts.push_back(starts.back() + piece.text.size());
    guarded += static_cast<double>(piece.guarded);
  }
  require(starts.back() < 1 << 30, "The rows hold too much text");
  const auto bytes = Napi::Buffer<char>::New(call.env(), starts.back());
  pool.for_ranges(std::ssize(pieces), 1, [&, data = bytes.Data()](int64_t at, int64_t, int) {
    pieces[at].text.copy(data + starts[at], std::string::npos);
  });
  Napi::Object result = Napi::Object::New(call.env());
  result["bytes"] = bytes;
  result["guarded"] = guarded;
  return result;
});

}  // namespace
}  // namespace weft::binding
