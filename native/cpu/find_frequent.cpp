#include "core/ops/find_frequent.h"

#include "cpu/context.h"

namespace weft {

bool find_frequent(cpu::Context& context, const FrequentTask& task) {
  return frequent::mine(context, nullptr, task);
}

}  // namespace weft
