// Making arrays, and moving data between them and JavaScript. With no device, the arrays are the host's.
#include <cstring>

#include "binding/call.h"
#include "binding/host_csr.h"
#include "core/scale/blocked_matrix.h"

namespace weft::binding {
namespace {

Place place_of(const Call& call) { return call.has_device() ? call.context().place() : kHost; }

size_t bytes_of(const Buffer& buffer) { return static_cast<size_t>(buffer.length) * size_of(buffer.dtype); }

// Where the chunk that begins at element `start` lies in the buffer.
std::byte* locate(const Call& call, const Buffer& buffer, std::span<std::byte> chunk) {
  const size_t start = static_cast<size_t>(call.integer("start", 0, buffer.length)) * size_of(buffer.dtype);
  require(start + chunk.size() <= bytes_of(buffer), "The range runs past the end of the array");
  return static_cast<std::byte*>(buffer.memory.get()) + start;
}

void require_same_shape(const Buffer& target, const Buffer& source) {
  require(target.dtype == source.dtype && target.length == source.length,
          "A copy needs arrays of one type and length");
}

const Export allocate("allocate", [](Call& call) {
  const DType dtype = call.choice<DType>("dtype", kDTypeNames);
  const int64_t length = call.integer("length", 0, kMaxCount);
  const size_t bytes = static_cast<size_t>(length) * size_of(dtype);
  const Memory memory = call.has_device() ? call.context().allocate_bytes(bytes) : allocate_host(bytes);
  if (place_of(call) != kHost) call.context().zero_bytes(memory.get(), bytes);
  return wrap_buffer(call.env(), place_of(call), dtype, length, memory, true);
});

const Export map_array("mapArray", [](Call& call) {
  const DType dtype = call.choice<DType>("dtype", kDTypeNames);
  const int64_t length = call.integer("length", 0, kMaxCount);
  const size_t header = static_cast<size_t>(call.integer("headerBytes", 0, kMaxIndex));
  require(header % size_of(dtype) == 0, "An array's data must be aligned in its file");
  const bool writable = call.flag("writable");
  const Memory file =
      map_file(call.text("path"), header + static_cast<size_t>(length) * size_of(dtype), writable);
  return wrap_buffer(call.env(), kHost, dtype, length,
                     Memory(file, static_cast<std::byte*>(file.get()) + header), writable);
});

const Export read_chunk("readChunk", [](Call& call) {
  const Buffer& buffer = *call.resource<Buffer>("array", place_of(call));
  const std::span<std::byte> chunk = call.chunk("chunk", buffer.dtype);
  const std::byte* source = locate(call, buffer, chunk);
  if (call.has_device())
    call.context().download_bytes(chunk.data(), source, chunk.size());
  else if (!chunk.empty())
    std::memcpy(chunk.data(), source, chunk.size());
  return call.undefined();
});

const Export write_chunk("writeChunk", [](Call& call) {
  const Buffer& buffer = call.writable_buffer("array", place_of(call));
  const std::span<std::byte> chunk = call.chunk("chunk", buffer.dtype);
  std::byte* target = locate(call, buffer, chunk);
  if (call.has_device())
    call.context().upload_bytes(target, chunk.data(), chunk.size());
  else if (!chunk.empty())
    std::memcpy(target, chunk.data(), chunk.size());
  return call.undefined();
});

const Export upload("upload", [](Call& call) {
  const Buffer& source = *call.resource<Buffer>("source", kHost);
  const Memory memory = call.context().allocate_bytes(bytes_of(source));
  call.context().upload_bytes(memory.get(), source.memory.get(), bytes_of(source));
  return wrap_buffer(call.env(), place_of(call), source.dtype, source.length, memory, true);
});

const Export download("download", [](Call& call) {
  const Buffer& source = *call.resource<Buffer>("source");
  const Buffer& target = call.writable_buffer("target", kHost);
  require_same_shape(target, source);
  call.context().download_bytes(target.memory.get(), source.memory.get(), bytes_of(source));
  return call.undefined();
});

const Export copy("copy", [](Call& call) {
  const Buffer& source = *call.resource<Buffer>("source");
  const Buffer& target = call.writable_buffer("target", place_of(call));
  require_same_shape(target, source);
  call.context().copy_bytes(target.memory.get(), source.memory.get(), bytes_of(source));
  return call.undefined();
});

const Export upload_csr("uploadCsr", [](Call& call) {
  return wrap_csr(call.env(), scale::share_csr(call.context(), read_host_csr(call)));
});

}  // namespace
}  // namespace weft::binding
