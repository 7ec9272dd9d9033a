// Reading and checking the arrays of a project's file. None of these takes a device.
#include "binding/call.h"
#include "core/crc32.h"
#include "core/held_file.h"
#include "core/stored_values.h"

namespace weft::binding {
namespace {

const Export hold("holdFile", [](Call& call) {
  hold_file(call.text("key"), call.index("descriptor"));
  return call.undefined();
});

const Export held("heldFile", [](Call& call) { return call.number_value(held_file(call.text("key"))); });

const Export release("releaseFile", [](Call& call) {
  release_file(call.text("key"));
  return call.undefined();
});

// Reads a whole `.npy` entry. Gives its array, or nothing if it fails its checksum.
const Export read_array("readHeldArray", [](Call& call) -> Napi::Value {
  const DType dtype = call.choice<DType>("dtype", kDTypeNames);
  const int64_t width = static_cast<int64_t>(size_of(dtype));
  const int64_t length = call.integer("length", 0, kMaxCount), header = call.index("headerBytes");
  require(header % width == 0, "An array's data must be aligned in its file");
  const Array<uint8_t> entry = host_array<uint8_t>(header + length * width);
  ThreadPool pool(call.index("threads", 1));
  const uint32_t sum = read_checked(pool, call.index("descriptor"), call.integer("start", 0, kMaxCount),
                                    {entry.data(), entry.bytes()});
  if (sum != call.integer("crc32", 0, UINT32_MAX)) return call.undefined();
  return wrap_buffer(call.env(), kHost, dtype, length, entry.slice(header, length * width).memory(), false);
});

const Export sum_bytes("sumBytes", [](Call& call) {
  ThreadPool pool(call.index("threads", 1));
  const Array<const uint8_t> bytes = call.array_at<const uint8_t>("array", kHost);
  return call.number_value(crc32_in_parts(pool, bytes.size(), [&](int64_t begin, int64_t end) {
    return crc32_of({bytes.data() + begin, bytes.data() + end}, 0);
  }));
});

const Export check_codes("codesFit", [](Call& call) {
  ThreadPool pool(call.index("threads", 1));
  return Napi::Boolean::New(
      call.env(), codes_fit(pool, call.array_at<const int32_t>("array", kHost), call.index("least", -1),
                            call.integer("end", 0, kMaxCount)));
});

const Export check_offsets("offsetsFit", [](Call& call) {
  return Napi::Boolean::New(call.env(), offsets_fit(call.array_at<const int64_t>("array", kHost),
                                                    call.integer("end", 0, kMaxCount)));
});

}  // namespace
}  // namespace weft::binding
