// Sums that all invocations add to: see totals.ts. They are spread over copies, so that few wait for each other,
// and each word counts its own overflows, so that no carry has to travel.
fn add_word(at: u32, amount: u32) {
  if (amount != 0u && add_totals(at, amount) > ~amount) { add_totals(at + 1u, 1u); }
}

fn add_total(sum: u32, thread: u32, amount: Wide) {
  let at = 1u + 8u * (thread * SUMS + sum);
  add_word(at, amount.x);
  add_word(at + 2u, amount.y);
  add_word(at + 4u, amount.z);
  add_word(at + 6u, amount.w);
}

fn check_loops() {
  if (loops_were_cut()) { set_totals(0u, 1u); }
}
