// Every exported function is called as `name(device, { …arguments })`. `Call` checks each argument's type,
// range and place as it is read, and `Export` turns C++ exceptions into JavaScript errors.
#pragma once

#include <napi.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "binding/handle.h"
#include "cpu/context.h"
#include "cuda/context.h"

namespace weft::binding {

struct Device : Resource {
  std::unique_ptr<Context> context;
  // Keeps the cancel flag's memory alive while the context watches it.
  Napi::ObjectReference cancel_flag;
};

inline constexpr int64_t kAnySize = -1;
inline constexpr int64_t kMaxIndex = std::numeric_limits<int32_t>::max() - 1;
inline constexpr int64_t kMaxCount = int64_t{1} << 53;

class Call {
 public:
  Call(Napi::Env js_env, Napi::Value device_holder, Napi::Value arguments);

  Napi::Env env() const { return env_; }
  Napi::Value undefined() const { return env_.Undefined(); }
  Napi::Value number_value(double value) const { return Napi::Number::New(env_, value); }

  bool has_device() const { return device_ != nullptr; }
  Device& device() const;
  Context& context() const { return *device().context; }
  // For work that only the host does.
  cpu::Context& host() const;

  // Calls `body` with the device's own kind of context, which picks the operation's overload.
  template <class Body>
  decltype(auto) on_device(Body&& body) const {
#ifdef WEFT_WITH_CUDA
    if (context().place() != kHost) return body(static_cast<cuda::Context&>(context()));
#endif
    return body(host());
  }

  Napi::Value get(const char* name) const { return arguments_.Get(name); }
  bool has(const char* name) const { return !get(name).IsUndefined(); }
  // The fields of an argument that is itself an object.
  Call nested(const char* name) const;

  int64_t integer(const char* name, int64_t least, int64_t most) const;
  int32_t index(const char* name, int64_t least = 0, int64_t most = kMaxIndex) const {
    return static_cast<int32_t>(integer(name, least, most));
  }
  // Finite.
  double number(const char* name) const;
  // False when absent.
  bool flag(const char* name) const;
  std::string text(const char* name) const;
  // The position of the argument among `names`, which list an enum's values in order.
  template <class Enum>
  Enum choice(const char* name, std::span<const std::string_view> names) const {
    return static_cast<Enum>(position_among(name, names));
  }

  // A JavaScript typed array, valid until the call returns.
  std::span<std::byte> chunk(const char* name, DType dtype) const;
  template <class T>
  std::span<T> chunk(const char* name) const {
    const std::span<std::byte> bytes = chunk(name, dtype_of<T>());
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  std::shared_ptr<T> resource(const char* name, Place place) const {
    auto found = std::dynamic_pointer_cast<T>(any_resource(name, place));
    if (!found) refuse(name, "is the wrong kind of handle");
    return found;
  }
  template <class T>
  std::shared_ptr<T> resource(const char* name) const {
    return resource<T>(name, context().place());
  }
  const Csr& csr(const char* name) const { return *resource<Csr>(name); }
  // An array of any element type that the operation writes to.
  const Buffer& writable_buffer(const char* name, Place place) const;

  // An array on this call's device. Ask for `const T` unless the operation writes to it.
  template <class T>
  Array<T> array(const char* name, int64_t size = kAnySize) const {
    return array_at<T>(name, context().place(), size);
  }
  template <class T>
  Array<T> optional_array(const char* name, int64_t size = kAnySize) const {
    return has(name) ? array<T>(name, size) : Array<T>();
  }
  template <class T>
  Array<T> array_at(const char* name, Place place, int64_t size = kAnySize) const {
    const Buffer& found = buffer(name, place, dtype_of<T>(), size, !std::is_const_v<T>);
    return Array<T>(found.memory, found.length);
  }

  template <class T>
  Napi::Object wrap(const Array<T>& array) const {
    return wrap_array(env_, context().place(), array);
  }

  [[noreturn]] static void refuse(const char* name, const std::string& problem);

 private:
  int position_among(const char* name, std::span<const std::string_view> names) const;
  std::shared_ptr<Resource> any_resource(const char* name, Place place) const;
  const Buffer& buffer(const char* name, Place place, DType dtype, int64_t size, bool writes) const;

  Napi::Env env_;
  std::shared_ptr<Device> device_;
  Napi::Object arguments_;
};

// Defining one of these at file scope adds a function to the addon.
struct Export {
  Export(const char* name, std::function<Napi::Value(Call&)> function);
};

}  // namespace weft::binding
