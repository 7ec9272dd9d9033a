// electron/common/backend/sampling-ops.ts says what these compute.
#pragma once

#include "core/context.h"
#include "core/csr.h"

namespace weft {

// `count` nodes' lists, each cut into `type_count` ranges. Null `nodes` means every row, and null `types`
// that every entry has type 0. Neither has been checked.
struct NodeLists {
  CsrView matrix;
  const int32_t* types;
  int32_t type_count;
  const int32_t* nodes;
  int64_t count;

  WEFT_SHARED int64_t ranges() const { return count * type_count; }
  WEFT_SHARED int32_t node(int64_t at) const { return nodes ? nodes[at] : static_cast<int32_t>(at); }
  WEFT_SHARED bool has(int32_t row) const { return row >= 0 && row < matrix.rows; }
};

struct Slicing {
  NodeLists lists;
  int64_t* starts;
  int32_t* lengths;
};

struct Draw {
  NodeLists lists;
  const int64_t* starts;
  const int32_t* lengths;
  // One for each type. A negative one takes every edge.
  const int32_t* fan_outs;
  bool replace;
  uint32_t seed;
  const int64_t* left_out;
  int64_t left_out_count;
};

struct DrawnEdges {
  Array<int64_t> offsets, type_offsets, entries;
  Array<int32_t> neighbours, types;
  Array<float> values;
};

struct Relabelling {
  const int32_t* known;
  int64_t known_count;
  const int32_t* neighbours;
  int64_t neighbour_count;
  int32_t* result;
};

void slice_by_type(cpu::Context& context, const Slicing& task);
void slice_by_type(cuda::Context& context, const Slicing& task);

DrawnEdges draw_edges(cpu::Context& context, const Draw& task);
DrawnEdges draw_edges(cuda::Context& context, const Draw& task);

Array<int32_t> relabel(cpu::Context& context, const Relabelling& task);
Array<int32_t> relabel(cuda::Context& context, const Relabelling& task);

}  // namespace weft
