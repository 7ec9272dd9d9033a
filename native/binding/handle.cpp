#include "binding/handle.h"

#include <string>

#include "binding/call.h"

namespace weft::binding {
namespace {

using Slot = std::shared_ptr<Resource>;
constexpr napi_type_tag kHandleTag = {0x7765667468616e64, 0x6c652d7265736f75};

void release_holder(Napi::Value holder) {
  Slot* slot = resource_slot(holder);
  if (!slot) return;
  if (dynamic_cast<Csr*>(slot->get())) {
    for (const char* part : {"offsets", "indices", "values"})
      release_holder(holder.As<Napi::Object>().Get(part));
  }
  slot->reset();
}

const Export release("release", [](Call& call) {
  release_holder(call.get("resource"));
  return call.undefined();
});

}  // namespace

Napi::Object wrap_resource(Napi::Env env, std::shared_ptr<Resource> resource) {
  auto handle = Napi::External<Slot>::New(env, new Slot(std::move(resource)),
                                          [](Napi::Env, Slot* slot) { delete slot; });
  handle.TypeTag(&kHandleTag);
  Napi::Object holder = Napi::Object::New(env);
  holder["handle"] = handle;
  return holder;
}

Slot* resource_slot(Napi::Value holder) {
  if (!holder.IsObject()) return nullptr;
  const Napi::Value handle = holder.As<Napi::Object>().Get("handle");
  if (!handle.IsExternal() || !handle.As<Napi::External<Slot>>().CheckTypeTag(&kHandleTag)) return nullptr;
  return handle.As<Napi::External<Slot>>().Data();
}

Napi::Object wrap_buffer(Napi::Env env, Place place, DType dtype, int64_t length, Memory memory,
                         bool writable) {
  auto buffer = std::make_shared<Buffer>();
  buffer->place = place;
  buffer->dtype = dtype;
  buffer->length = length;
  buffer->memory = std::move(memory);
  buffer->writable = writable;
  Napi::Object holder = wrap_resource(env, std::move(buffer));
  holder["dtype"] = std::string(kDTypeNames[static_cast<int>(dtype)]);
  holder["length"] = static_cast<double>(length);
  return holder;
}

Napi::Object wrap_csr(Napi::Env env, Csr source) {
  const auto matrix = std::make_shared<Csr>(std::move(source));
  Napi::Object holder = wrap_resource(env, matrix);
  holder["rows"] = static_cast<double>(matrix->rows);
  holder["columns"] = static_cast<double>(matrix->columns);
  holder["entries"] = static_cast<double>(matrix->entries());
  holder["offsets"] = wrap_array(env, matrix->place, matrix->offsets);
  holder["indices"] = wrap_array(env, matrix->place, matrix->indices);
  if (matrix->values) holder["values"] = wrap_array(env, matrix->place, matrix->values);
  return holder;
}

}  // namespace weft::binding
