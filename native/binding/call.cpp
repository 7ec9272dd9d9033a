#include "binding/call.h"

#include <cmath>

namespace weft::binding {
namespace {

constexpr napi_typedarray_type kChunkTypes[] = {napi_uint8_array,   napi_int32_array,    napi_uint32_array,
                                                napi_float32_array, napi_bigint64_array, napi_biguint64_array,
                                                napi_float64_array};

std::string name_of(DType dtype) { return std::string(kDTypeNames[static_cast<int>(dtype)]); }

}  // namespace

Call::Call(Napi::Env js_env, Napi::Value device_holder, Napi::Value arguments)
    : env_(js_env),
      arguments_(arguments.IsObject() ? arguments.As<Napi::Object>() : Napi::Object::New(js_env)) {
  if (const auto* slot = resource_slot(device_holder)) device_ = std::dynamic_pointer_cast<Device>(*slot);
}

void Call::refuse(const char* name, const std::string& problem) {
  throw InputError("`" + std::string(name) + "` " + problem);
}

Device& Call::device() const {
  require(has_device(), "The device is closed");
  return *device_;
}

cpu::Context& Call::host() const {
  require(context().place() == kHost, "This operation runs on the host only");
  return static_cast<cpu::Context&>(context());
}

Call Call::nested(const char* name) const {
  if (!get(name).IsObject()) refuse(name, "must be an object");
  Call inner = *this;
  inner.arguments_ = get(name).As<Napi::Object>();
  return inner;
}

double Call::number(const char* name) const {
  const Napi::Value value = get(name);
  if (!value.IsNumber() || !std::isfinite(value.As<Napi::Number>().DoubleValue()))
    refuse(name, "must be a finite number");
  return value.As<Napi::Number>().DoubleValue();
}

int64_t Call::integer(const char* name, int64_t least, int64_t most) const {
  const double value = number(name);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    refuse(name, "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<int64_t>(value);
}

bool Call::flag(const char* name) const { return get(name).ToBoolean(); }

std::string Call::text(const char* name) const {
  if (!get(name).IsString()) refuse(name, "must be text");
  return get(name).As<Napi::String>();
}

int Call::position_among(const char* name, std::span<const std::string_view> names) const {
  const std::string value = text(name);
  for (size_t at = 0; at < names.size(); ++at) {
    if (names[at] == value) return static_cast<int>(at);
  }
  refuse(name, "cannot be \"" + value + "\"");
}

std::span<std::byte> Call::chunk(const char* name, DType dtype) const {
  napi_typedarray_type type;
  size_t length = 0;
  void* data = nullptr;
  if (!get(name).IsTypedArray() ||
      napi_get_typedarray_info(env_, get(name), &type, &length, &data, nullptr, nullptr) != napi_ok ||
      type != kChunkTypes[static_cast<int>(dtype)]) {
    refuse(name, "must be a typed array of " + name_of(dtype));
  }
  return {static_cast<std::byte*>(data), length * size_of(dtype)};
}

std::shared_ptr<Resource> Call::any_resource(const char* name, Place place) const {
  const auto* slot = resource_slot(get(name));
  if (!slot) refuse(name, "must be a handle from the backend");
  if (!*slot) refuse(name, "has been released");
  if ((*slot)->place != place) refuse(name, "is on another device");
  return *slot;
}

const Buffer& Call::writable_buffer(const char* name, Place place) const {
  const Buffer& found = *resource<Buffer>(name, place);
  if (!found.writable) refuse(name, "is read-only");
  found.copies.clear();
  return found;
}

const Buffer& Call::buffer(const char* name, Place place, DType dtype, int64_t size, bool writes) const {
  const Buffer& found = *resource<Buffer>(name, place);
  if (found.dtype != dtype) refuse(name, "must hold " + name_of(dtype) + ", not " + name_of(found.dtype));
  if (size != kAnySize && found.length != size) {
    refuse(name, "must have " + std::to_string(size) + " elements, not " + std::to_string(found.length));
  }
  return writes ? writable_buffer(name, place) : found;
}

}  // namespace weft::binding
