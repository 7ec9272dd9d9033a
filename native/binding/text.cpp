// The importer's inner loops. They work on chunks of text that JavaScript holds.
#include "binding/call.h"
#include "core/text/dictionary.h"
#include "core/text/plain_numbers.h"
#include "core/text/split_rows.h"

namespace weft::binding {
namespace {

std::span<char> read_text(const Call& call) {
  const std::span<uint8_t> bytes = call.chunk<uint8_t>("bytes");
  return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

text::Cells read_cells(const Call& call) {
  return {read_text(call), call.chunk<int32_t>("spans"), call.chunk<int32_t>("picks")};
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

const Export read_plain_numbers("readPlainNumbers", [](Call& call) {
  text::read_plain_numbers(read_cells(call), call.text("mark")[0], call.chunk<double>("numbers"));
  return call.undefined();
});

const Export read_plain_dates("readPlainDates", [](Call& call) {
  text::read_plain_dates(read_cells(call), call.chunk<double>("seconds"));
  return call.undefined();
});

const Export new_dictionary("newDictionary", [](Call& call) {
  return wrap_resource(call.env(), std::make_shared<text::Dictionary>());
});

const Export encode_cells("encodeCells", [](Call& call) {
  const auto dictionary = read_dictionary(call);
  dictionary->encode(read_cells(call), call.flag("add"), call.chunk<int32_t>("codes"));
  return call.number_value(dictionary->size());
});

const Export dictionary_arrays("dictionaryArrays", [](Call& call) {
  const auto dictionary = read_dictionary(call);
  Napi::Object result = Napi::Object::New(call.env());
  result["bytes"] = wrap_array(call.env(), kHost, dictionary->bytes());
  result["offsets"] = wrap_array(call.env(), kHost, dictionary->offsets());
  return result;
});

}  // namespace
}  // namespace weft::binding
