#include "cpu/simd/layout_forces.h"

namespace weft::cpu {
namespace {

// A type of this file's own, so that each instruction set has its own copy of the step.
struct WholeLeaf {
  static constexpr int kLanes = layout::kLeafSize;
};

}  // namespace

template <Isa isa>
void push_leaves(const layout::Push& step, int64_t begin, int64_t end) {
  for (int64_t leaf = begin; leaf < end; ++leaf) step.walk<WholeLeaf>(leaf);
}

template void push_leaves<kCompiledIsa>(const layout::Push&, int64_t, int64_t);

}  // namespace weft::cpu
