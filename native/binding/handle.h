// JavaScript holds a resource as an object with a `handle` property, beside fields that describe it.
#pragma once

#include <napi.h>

#include <memory>

#include "core/buffer.h"
#include "core/csr.h"

namespace weft::binding {

Napi::Object wrap_resource(Napi::Env env, std::shared_ptr<Resource> resource);

// The slot is empty after a release. Returns null for anything that `wrap_resource` did not make.
std::shared_ptr<Resource>* resource_slot(Napi::Value holder);

Napi::Object wrap_buffer(Napi::Env env, Place place, DType dtype, int64_t length, Memory memory,
                         bool writable);

template <class T>
Napi::Object wrap_array(Napi::Env env, Place place, const Array<T>& array) {
  return wrap_buffer(env, place, dtype_of<T>(), array.size(), array.memory(), !std::is_const_v<T>);
}

// Its `offsets`, `indices` and `values` are read-only arrays that go when the matrix is released.
Napi::Object wrap_csr(Napi::Env env, Csr matrix);

}  // namespace weft::binding
