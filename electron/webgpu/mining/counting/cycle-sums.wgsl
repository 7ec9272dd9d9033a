// The sums of native/core/ops/cycle_sums.h that need the finished tables of count-wedges.wgsl.
fn wedges_to(end: u32) -> u32 {
  var slot = end;
  if (task.shift != 0u) { slot = hashed_slot(task.table + task.slots, end); }
  if (slot == NONE) { return 0u; }
  return cells(task.table + slot);
}

@compute @workgroup_size(THREADS)
fn weigh_wedges(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!take_chunk(id, thread)) { return; }
  start_walk(first_higher(task.root));
  let root_degree = degree(task.root);
  var banner = Wide();
  var house = Wide();
  while (next_wedge(false)) {
    if (wedge.end == task.root) { continue; }
    let twins = wedges_to(wedge.end) - 1u;
    if (twins == 0u) { continue; }
    banner = plus(banner, product(twins, root_degree + 2u * degree(wedge.middle) + degree(wedge.end) - 8u));
    house = plus(house, product(twins, triangles(wedge.entry) + triangles(wedge.onward)));
  }
  add_total(BANNER, thread, banner);
  add_total(HOUSE, thread, house);
  check_loops();
}

// A thread takes one end, and the edges from it up to other ends. One up to the root makes the end a middle too.
@compute @workgroup_size(THREADS)
fn join_ends(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let cell = params.begin + thread_number(id, thread);
  if (cell >= params.end) { return; }
  let wedges = cells(cell);
  if (wedges == 0u) { return; }
  find_task(BY_CELL, cell);
  var end = cell - task.table;
  if (end >= task.slots) { return; }
  if (task.shift != 0u) { end = cells(cell + task.slots) - 1u; }
  var onward = 0u;
  var middles = 0u;
  let last = first_entry(end + 1u);
  for (var entry = first_higher(end); entry < last; entry++) {
    let other = indices(entry);
    if (other == task.root) { middles = first_higher(other) - first_entry(other); }
    if (other >= task.root) { break; }
    onward += wedges_to(other);
  }
  add_total(CYCLE5, thread, plus(product(2u * wedges, onward), product(wedges, middles)));
  check_loops();
}
