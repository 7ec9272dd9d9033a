fn visit(range: u32) {
  let node = node_of(range);
  if (node >= params.rows) {
    report(fault_node);
    return;
  }
  let start = starts(range);
  let last = offsets(node + 1u);
  if (start.y != 0u || start.x < offsets(node) || start.x > last || u32(lengths(range)) > last - start.x) {
    report(fault_range);
    return;
  }
  let candidates = candidates_of(range);
  let fan_out = fan_outs(range % params.type_count);
  let count = select(u32(fan_out), candidates.count, come_whole(candidates, fan_out));
  set_counts(range, count);
  // No count reaches 2^31, so the total cannot wrap unseen.
  if (count > 0u && add_status(1u, count) + count >= 0x7fffffffu) { report(fault_too_many); }
}
