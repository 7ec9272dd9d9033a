#include <cmath>

#include "binding/tables.h"

namespace weft::binding {
namespace {

int64_t rows_of(const Array<const float>& table, const char* name, int64_t width) {
  if (table.size() % width != 0) Call::refuse(name, "must have a multiple of `width` elements");
  return table.size() / width;
}

double fraction(const Call& call, const char* name) {
  const double value = call.number(name);
  if (value < 0 || static_cast<float>(value) >= 1) Call::refuse(name, "must be at least 0 and below 1");
  return value;
}

Operand read_operand(const Call& call, const char* name, int64_t lines, int64_t inner, bool terms_adjacent) {
  const float* data = floats(call, name, cells(batch_of(call), lines, inner));
  return terms_adjacent ? Operand{data, inner, 1} : Operand{data, 1, lines};
}

const Export export_product("matrixProduct", [](Call& call) {
  const int64_t batch = batch_of(call), rows = call.index("rows"), inner = call.index("inner"),
                columns = call.index("columns");
  const Operand left = read_operand(call, "left", rows, inner, !call.flag("transposeLeft"));
  const Operand right = read_operand(call, "right", columns, inner, call.flag("transposeRight"));
  const MatrixProduct request{
      batch, rows,  inner, columns,
      left,  right, 1,     output_of(call, cells(batch, rows, columns), {left.data, right.data})};
  call.on_device([&](auto& context) { matrix_product(context, request); });
  return call.undefined();
});

const Export export_elementwise("elementwise", [](Call& call) {
  constexpr std::string_view kPerNames[] = {"row", "column"};
  using Per = Elementwise::Per;
  const Array<const float> left = call.array<const float>("left");
  Elementwise step{call.choice<Operation>("operation", kOperationNames),
                   left.data(),
                   nullptr,
                   0,
                   Per::element,
                   1,
                   number_or(call, "scale", 1),
                   optional_floats(call, "factor", left.size()),
                   output_of(call, left.size())};
  if (is_binary(step.operation) && call.get("right").IsNumber()) {
    step.constant = number_or(call, "right", 0);
  } else if (is_binary(step.operation) && call.has("per")) {
    step.per = call.choice<Per>("per", kPerNames);
    step.width = call.index("width", 1);
    const int64_t rows = rows_of(left, "left", step.width);
    step.right = floats(call, "right", step.per == Per::row ? rows : step.width);
    if (step.per == Per::row && step.width == 1) step.per = Per::element;
  } else if (is_binary(step.operation)) {
    step.right = floats(call, "right", left.size());
  }
  return run_step(call, left.size(), step);
});

const Export export_sums("columnSums", [](Call& call) {
  const Array<const float> table = call.array<const float>("table");
  const int64_t width = call.index("width", 1);
  rows_of(table, "table", width);
  const Output result = output_of(call, width, {table.data()});
  call.on_device([&](auto& context) { column_sums(context, table, width, call.flag("squares"), result); });
  return call.undefined();
});

template <class T>
struct Block {
  Array<T> array;
  int64_t start, stride;

  Block(const Call& call, const char* name, int64_t rows, int64_t width) {
    const Call place = call.nested(name);
    array = place.array<T>("array");
    start = place.integer("start", 0, array.size());
    // The rows of a target must not overlap.
    stride = place.integer("stride", std::is_const_v<T> || rows <= 1 ? 0 : width, kMaxCount);
    if (rows > 0 && width > 0 && start + cells(rows - 1, stride) + width > array.size())
      Call::refuse(name, "runs past the end of its array");
  }

  T* first() const { return array.data() + start; }
};

const Export export_block("copyBlock", [](Call& call) {
  const int64_t rows = call.integer("rows", 0, kMaxCount), width = call.integer("width", 0, kMaxCount);
  const Block<const float> source(call, "source", rows, width);
  const Block<float> target(call, "target", rows, width);
  require(source.array.data() != target.array.data(), "A block must be copied to another array");
  return run_step(
      call, cells(rows, width),
      CopyBlock{
          source.first(), source.stride, {target.first(), call.flag("accumulate")}, target.stride, width});
});

const Export export_dropout("dropout", [](Call& call) {
  const Array<const float> source = call.array<const float>("source");
  return run_step(
      call, source.size(),
      Dropout{source.data(), static_cast<float>(fraction(call, "rate")),
              static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)), output_of(call, source.size())});
});

const Export export_adam("adamStep", [](Call& call) {
  const Array<float> parameters = call.array<float>("parameters");
  const int64_t size = parameters.size();
  const double beta1 = fraction(call, "beta1"), beta2 = fraction(call, "beta2");
  const auto step = static_cast<double>(call.integer("step", 1, kMaxCount));
  return run_step(call, size,
                  Adam{.parameters = parameters.data(),
                       .gradient = floats(call, "gradient", size),
                       .mean = call.array<float>("mean", size).data(),
                       .mean_square = call.array<float>("meanSquare", size).data(),
                       .gradient_scale = number_or(call, "gradientScale", 1),
                       .weight_decay = number_or(call, "weightDecay", 0),
                       .mean_share = static_cast<float>(1 - beta1),
                       .square_share = static_cast<float>(1 - beta2),
                       .rate = static_cast<float>(call.number("rate") / (1 - std::pow(beta1, step))),
                       .square_scale = static_cast<float>(1 / (1 - std::pow(beta2, step))),
                       .epsilon = static_cast<float>(call.number("epsilon"))});
});

const Export export_convert("convert", [](Call& call) {
  const Buffer& source = *call.resource<Buffer>("source");
  const Buffer& target = call.writable_buffer("target", call.context().place());
  require(source.length == target.length, "A conversion needs arrays of one length");
  return run_step(call, source.length,
                  Convert{source.memory.get(), source.dtype, target.memory.get(), target.dtype});
});

}  // namespace
}  // namespace weft::binding
