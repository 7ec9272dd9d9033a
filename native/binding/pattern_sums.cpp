// Counting a pattern without visiting its matches: by a program of sums, or by random draws.
#include <algorithm>

#include "binding/call.h"
#include "core/sums/draws.h"
#include "core/sums/summation.h"
#include "core/sums/trial.h"

namespace weft::binding {
namespace {

template <class Record, class Word>
std::span<Record> records_of(std::span<Word> words) {
  return {reinterpret_cast<Record*>(words.data()), words.size_bytes() / sizeof(Record)};
}

struct Running : Resource {
  std::shared_ptr<sums::Summation> summation;
  int32_t vertices;
};

sums::Program read_program(const Call& call) {
  const auto nodes = records_of<const sums::Node>(call.chunk<const int32_t>("nodes"));
  const auto tops = call.chunk<const int32_t>("tops");
  return {call.csr("graph"),
          call.has("triangles") ? call.resource<sums::TriangleLists>("triangles") : nullptr,
          {nodes.begin(), nodes.end()},
          {tops.begin(), tops.end()},
          call.index("low"),
          call.index("high"),
          call.flag("wide"),
          call.integer("bytes", 0, kMaxCount)};
}

const Export export_triangles("listTriangles", [](Call& call) {
  const auto lists = sums::TriangleLists::make(call.host().pool(), call.csr("graph"), call.index("relation"),
                                               call.integer("bytes", 0, kMaxCount));
  if (!lists) return call.undefined();
  Napi::Object result = wrap_resource(call.env(), lists);
  result["sizes"] = lists->sizes;
  result["squares"] = lists->squares;
  return Napi::Value(result);
});

const Export export_try("trySums", [](Call& call) {
  return call.number_value(sums::try_program(call.host().pool(), read_program(call), call.number("most"),
                                             call.integer("effort", 0, kMaxCount)));
});

const Export export_start("startSums", [](Call& call) {
  const auto running = std::make_shared<Running>();
  running->summation =
      sums::Summation::start(read_program(call), call.host().pool().size(), call.number("cost"));
  running->vertices = call.csr("graph").columns;
  return wrap_resource(call.env(), running);
});

const Export export_advance("advanceSums", [](Call& call) {
  const auto running = call.resource<Running>("sums");
  call.host().pool().throw_if_cancelled();
  const auto by_root =
      call.has("byRoot") ? records_of<Wide>(call.chunk<uint64_t>("byRoot")) : std::span<Wide>();
  if (call.has("byRoot") && std::ssize(by_root) != running->vertices)
    Call::refuse("byRoot", "must have two words for each vertex");
  const auto [fraction, count] = running->summation->advance(call.integer("milliseconds", 0, 1000), by_root);
  const uint64_t words[] = {count.low, count.high};
  Napi::Object result = Napi::Object::New(call.env());
  result["fraction"] = fraction;
  result["count"] = Napi::BigInt::New(call.env(), 0, 2, words);
  return result;
});

const Export export_draws("drawEmbeddings", [](Call& call) {
  const Array<const int32_t> degrees = call.array<const int32_t>("degrees");
  const sums::DrawSums sums = sums::draw_embeddings(
      call.host().pool(), {call.csr("graph"),
                           {degrees.data(), static_cast<size_t>(degrees.size())},
                           call.chunk<const int32_t>("ranges"),
                           records_of<const sums::DrawnLink>(call.chunk<const int32_t>("links")),
                           call.chunk<const double>("odds"),
                           static_cast<uint64_t>(call.integer("seed", 0, kMaxCount)),
                           call.integer("first", 0, kMaxCount),
                           call.integer("count", 1, kMaxCount)});
  const auto copy_of = [&](const std::vector<double>& values) {
    Napi::Float64Array copy = Napi::Float64Array::New(call.env(), values.size());
    std::ranges::copy(values, copy.Data());
    return copy;
  };
  Napi::Object result = Napi::Object::New(call.env());
  result["weights"] = sums.weights;
  result["squares"] = sums.squares;
  result["work"] = sums.work;
  result["picks"] = copy_of(sums.picks);
  result["laterSquares"] = copy_of(sums.later_squares);
  return result;
});

}  // namespace
}  // namespace weft::binding
