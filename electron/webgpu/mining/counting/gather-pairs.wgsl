// Fills the tables of pair-tables.wgsl.
fn set_bit(bitmap: u32, entry: u32) {
  let bit = entry - root.first;
  if (in_window(bitmap + bit / 32u)) { or_cells(bitmap + bit / 32u, 1u << (bit % 32u)); }
}

@compute @workgroup_size(THREADS)
fn higher_ends(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!take_chunk(id, thread)) { return; }
  open_root();
  start_upward();
  while (next_upward()) {
    if (wedge.end == task.root) { continue; }
    let has_spare = wedge.entry >= root.first_spare && wedge.entry < root.higher;
    var own_entry = NONE;
    if (has_spare || params.adjacent_only != 0u) { own_entry = entry_of(root.higher, root.last, wedge.end); }
    if (has_spare && own_entry != NONE) { set_bit(spare_of(wedge.entry), own_entry); }
    if (params.adjacent_only != 0u && own_entry == NONE) { continue; }
    var slot = direct_slot(wedge.end, own_entry);
    if (task.shift != 0u) { slot = claim_slot(root.keys, wedge.end); }
    if (in_window(cell_of(slot))) { add_cells(cell_of(slot), 1u); }
    set_bit(cell_of(slot) + 1u, wedge.entry);
  }
  check_loops();
}

// The rest of the spare bitmaps.
@compute @workgroup_size(THREADS)
fn lower_ends(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!take_chunk(id, thread)) { return; }
  open_root();
  start_walk(root.higher);
  while (next_wedge(false)) {
    if (wedge.entry < root.first_spare) { continue; }
    let own_entry = entry_of(root.first, root.higher, wedge.end);
    if (own_entry != NONE) { set_bit(spare_of(wedge.entry), own_entry); }
  }
  check_loops();
}
