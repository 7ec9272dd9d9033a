#include <new>
#include <utility>
#include <vector>

#include "binding/call.h"

namespace weft::binding {
namespace {

using Function = std::function<Napi::Value(Call&)>;

std::vector<std::pair<const char*, Function>>& exported() {
  static std::vector<std::pair<const char*, Function>> functions;
  return functions;
}

Napi::Error coded_error(Napi::Env env, const char* code, const char* message) {
  Napi::Error error = Napi::Error::New(env, message);
  error.Set("code", code);
  return error;
}

Napi::Value invoke(const Function& function, const Napi::CallbackInfo& info) {
  try {
    Call call(info.Env(), info[0], info[1]);
    if (call.has_device()) call.context().begin_operation();
    const Napi::Value result = function(call);
    // A third argument says not to wait.
    if (call.has_device() && !info[2].ToBoolean()) call.context().synchronize();
    return result;
  } catch (const Napi::Error&) {
    throw;
  } catch (const Error& error) {
    throw coded_error(info.Env(), error.code(), error.what());
  } catch (const std::bad_alloc&) {
    throw coded_error(info.Env(), "out-of-memory", "Not enough memory");
  } catch (const std::exception& error) {
    throw coded_error(info.Env(), "internal", error.what());
  }
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (const auto& [name, function] : exported()) {
    const Function* target = &function;
    exports[name] = Napi::Function::New(
        env, [target](const Napi::CallbackInfo& info) { return invoke(*target, info); }, name);
  }
  return exports;
}

}  // namespace

Export::Export(const char* name, Function function) { exported().emplace_back(name, std::move(function)); }

NODE_API_MODULE(weft, initialise)

}  // namespace weft::binding
