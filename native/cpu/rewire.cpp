#include "core/rewiring/swaps.h"
#include "cpu/context.h"

namespace weft {

std::vector<LayeredEdges> rewire(cpu::Context& context, const Rewire& task) {
  return rewiring::rewire_on_threads(context.pool(), task);
}

}  // namespace weft
