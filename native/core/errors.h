#pragma once

#include <stdexcept>
#include <string>

namespace weft {

// `code` becomes the `code` of the JavaScript error; electron/common/errors.ts lists the same names.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message) : std::runtime_error(message), code_(code) {}
  const char* code() const { return code_; }

 private:
  const char* code_;
};

struct InputError : Error {
  explicit InputError(const std::string& message) : Error("input", message) {}
};

struct Cancelled : Error {
  Cancelled() : Error("cancelled", "Cancelled") {}
};

struct OutOfMemory : Error {
  explicit OutOfMemory(const std::string& message) : Error("out-of-memory", message) {}
};

struct StorageError : Error {
  explicit StorageError(const std::string& message) : Error("storage", message) {}
};

struct DeviceError : Error {
  explicit DeviceError(const std::string& message) : Error("device", message) {}
};

inline void require(bool condition, const char* message) {
  if (!condition) throw InputError(message);
}

}  // namespace weft
