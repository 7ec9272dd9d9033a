// Counts each root's wedges by their end, with middle and end below the root: see native/core/ops/cycle_sums.h.
// Each makes a 4-cycle with every one that came before it.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!take_chunk(id, thread)) { return; }
  start_walk(first_higher(task.root));
  var cycles = Wide();
  while (next_wedge(false)) {
    if (wedge.end == task.root) { continue; }
    var slot = wedge.end;
    if (task.shift != 0u) { slot = claim_slot(task.table + task.slots, wedge.end); }
    if (in_window(task.table + slot)) { cycles = plus(cycles, widened(add_cells(task.table + slot, 1u))); }
  }
  add_total(CYCLE4, thread, cycles);
  check_loops();
}
