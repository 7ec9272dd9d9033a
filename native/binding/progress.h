#pragma once

#include "binding/call.h"
#include "core/counting/schedule.h"

namespace weft::binding {

inline Napi::Function read_listener(const Call& call) {
  if (!call.get("onProgress").IsFunction()) Call::refuse("onProgress", "must be a function");
  return call.get("onProgress").As<Napi::Function>();
}

inline OnProgress read_progress(const Call& call) {
  return [&call, listener = read_listener(call)](double fraction) {
    const Napi::HandleScope scope(call.env());
    listener({call.number_value(fraction)});
  };
}

}  // namespace weft::binding
