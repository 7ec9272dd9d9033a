// For kernels that write the tables of a batch. A hashed table is always whole within the window.
fn in_window(cell: u32) -> bool { return cell >= params.window_begin && cell < params.window_end; }

fn claim_slot(keys: u32, end: u32) -> u32 {
  var slot = home_slot(end);
  loop {
    let key = compare_exchange_cells(keys + slot, 0u, end + 1u);
    if (key == 0u || key == end + 1u) { break; }
    slot = (slot + 1u) & (task.slots - 1u);
  }
  return slot;
}
