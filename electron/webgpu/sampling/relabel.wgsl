// The known nodes and the neighbours form one sequence. A hash table as large as that sequence, not as the graph,
// keeps each node's first place in it, + 1. The result does not depend on which thread came first.
fn visit(place: u32) {
  let node = sequence(place);
  if (node < 0) { report(fault_node); }
  var slot = mix_word(u32(node)) & params.mask;
  loop {
    var held = table(slot);
    if (held == 0u && params.claiming != 0u) { held = compare_exchange_table(slot, 0u, place + 1u); }
    if (held == 0u || sequence(held - 1u) == node) { break; }
    slot = (slot + 1u) & params.mask;
  }
  if (params.claiming != 0u) {
    if (table(slot) > place + 1u) { min_table(slot, place + 1u); }
    return;
  }
  let first = table(slot) - 1u;
  set_firsts(place, first);
  if (first != place && place < params.known) { report(fault_repeat); }
}
