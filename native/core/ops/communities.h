// electron/common/backend/structure-ops.ts says what this computes, and core/communities/leiden.h how.
#pragma once

#include "core/context.h"
#include "core/counting/schedule.h"
#include "core/csr.h"

namespace weft {

struct FindCommunities {
  // In host memory.
  const Csr& graph;
  double resolution;
  int32_t iterations;
  uint32_t seed;
  OnProgress on_progress;
};

// In host memory: for each vertex, a member of its community that stands for it.
Array<int32_t> find_communities(cpu::Context& context, const FindCommunities& task);
Array<int32_t> find_communities(cuda::Context& context, const FindCommunities& task);

}  // namespace weft
