// Sums that all invocations add to: see totals.ts. They are spread over copies, so that few wait for each other,
// and each word counts its own overflows, so that no carry has to travel.
fn add_total(sum: u32, thread: u32, amount: Wide) {
  var at = 1u + 8u * (thread * SUMS + sum);
  for (var rest = amount; any(rest != Wide()); rest = Wide(rest.yzw, 0u)) {
    if (add_totals(at, rest.x) > ~rest.x) { add_totals(at + 1u, 1u); }
    at += 2u;
  }
}

fn check_loops() {
  if (loops_were_cut()) { set_totals(0u, 1u); }
}
