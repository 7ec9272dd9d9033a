fn visit(at: u32) {
  let entry = left_out(at);
  if (entry.y != 0u || entry.x >= params.entries || (at > 0u && entry.x <= left_out(at - 1u).x)) {
    report(fault_left_out);
  }
}
