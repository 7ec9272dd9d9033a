// The order of the steps, for both devices. A `Runner` has `context`, `push(step)`, `sort(keys)`, and
// `each(count, grain, step)`, where `grain` indices are worth handing to a thread.
#pragma once

#include <algorithm>

#include "core/layout/forces.h"

namespace weft::layout {

template <class Runner>
void settle_with(const Runner& runner, const Settling& task) {
  // A stale order makes the tree's cells wider, and so slower, but no less right.
  constexpr int kStepsPerSort = 5;
  Context& context = runner.context;
  const int32_t vertices = task.graph.rows, leaves = divide_up(vertices, kLeafSize);

  const Array<int64_t> host_first = host_array<int64_t>(vertices + 1);
  for (int32_t vertex = 0; vertex < vertices; ++vertex)
    host_first[vertex] = divide_up<int64_t>(task.graph.length(vertex), kPieceSize);
  const Array<int32_t> host_owners = host_array<int32_t>(counts_to_offsets(host_first));
  for (int32_t vertex = 0; vertex < vertices; ++vertex)
    std::fill(host_owners.data() + host_first[vertex], host_owners.data() + host_first[vertex + 1], vertex);
  const auto first = context.share<int64_t>(host_first);
  const auto owners = context.share<int32_t>(host_owners);
  const auto pulls = context.allocate<Force>(owners.size()), pushes = context.allocate<Force>(vertices);
  const EdgePieces pieces{first.data(), owners.data(), pulls.data()};

  Csr graph = task.graph;
  graph.offsets = context.share(graph.offsets);
  graph.indices = context.share(graph.indices);
  graph.values = context.share(graph.values);
  const auto masses = context.share(task.masses);
  const auto points = context.upload(task.points.data(), vertices), speeds = context.zeros<Point>(vertices);

  int32_t first_leaf = 0;
  while (3 * first_leaf + 1 < leaves) first_leaf = 4 * first_leaf + 1;
  const auto order = context.allocate<uint64_t>(vertices);
  const auto bodies = context.allocate<Body>(int64_t{leaves} * kLeafSize);
  const auto cells = context.zeros<Cell>(4 * int64_t{first_leaf} + 1);
  const Tree tree{vertices, first_leaf, order.data(), bodies.data(), cells.data()};
  const auto build_tree = [&] {
    runner.each(leaves, 512, FillLeaf{tree, points.data(), masses.data()});
    for (int32_t level = first_leaf, count = leaves; level > 0;) {
      level /= 4;
      count = divide_up(count, 4);
      runner.each(count, 4096, JoinCells{tree.cells, level});
    }
  };

  runner.each(vertices, 1 << 16, ListVertices{tree});
  build_tree();
  for (int step = 0; step < task.steps; ++step) {
    if (step % kStepsPerSort == 0 && leaves > 1) {
      runner.each(vertices, 4096, PlaceOnCurve{tree, points.data()});
      runner.sort(order);
    }
    build_tree();
    runner.push(Push{tree, task.repulsion, task.members, pushes.data()});
    runner.each(owners.size(), 1024, Pull{graph.view(), pieces, points.data(), tree.cells});
    const float heat =
        std::min(1.f, 3.f * static_cast<float>(task.steps - step) / static_cast<float>(task.steps));
    runner.each(vertices, 8192,
                Move{pieces, pushes.data(), masses.data(), tree.cells, task.repulsion, heat * heat,
                     points.data(), speeds.data()});
    context.synchronize();
    if (!task.is_due()) continue;
    context.download_bytes(task.points.data(), points.data(), points.bytes());
    task.on_progress(step + 1);
  }
  context.download_bytes(task.points.data(), points.data(), points.bytes());
}

}  // namespace weft::layout
