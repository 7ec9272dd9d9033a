// Host memory straight from the operating system. Electron's allocator aborts on a single request over
// about 2 GiB, so anything that grows with the data comes from here and not from `new` or std::vector.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace weft {

// Memory on the host or on a device, freed when its last owner goes.
using Memory = std::shared_ptr<void>;

// Zero-filled and aligned to at least 64 bytes.
Memory allocate_host(size_t bytes);

// Maps the first `bytes` of a file. A writable mapping first reserves its disk blocks, so that a full disk
// is an error here and not a signal at some later store.
Memory map_file(const std::string& path, size_t bytes, bool writable);

}  // namespace weft
