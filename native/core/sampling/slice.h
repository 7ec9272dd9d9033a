// A list is sorted by type, so two binary searches find a type's range without reading the list.
#pragma once

#include "core/ops/sampling.h"
#include "core/sampling/steps.h"

namespace weft::sampling {

struct FindRange {
  Slicing task;
  uint32_t* fault;

  WEFT_SHARED void operator()(int64_t range) const {
    const NodeLists& lists = task.lists;
    const int32_t node = lists.node(range / lists.type_count);
    if (!lists.has(node)) return report(fault, Fault::node);
    const int64_t type = range % lists.type_count;
    const int64_t first = lists.matrix.offsets[node], last = lists.matrix.offsets[node + 1];
    int64_t begin = type == 0 ? first : last, end = last;
    if (lists.types) {
      begin = first_from(lists.types, first, last, type);
      end = first_from(lists.types, begin, last, type + 1);
      if ((type == 0 && begin != first) || (type == lists.type_count - 1 && end != last))
        return report(fault, Fault::type);
    }
    if (end - begin > INT32_MAX) return report(fault, Fault::range);
    task.starts[range] = begin;
    task.lengths[range] = static_cast<int32_t>(end - begin);
  }
};

template <class Runner>
void slice_by_type(Runner runner, const Slicing& task) {
  Context& context = runner.context;
  const Array<uint32_t> fault = context.zeros<uint32_t>(1);
  runner.each(task.lists.ranges(), FindRange{task, fault.data()});
  throw_if_reported(context, fault);
}

}  // namespace weft::sampling
