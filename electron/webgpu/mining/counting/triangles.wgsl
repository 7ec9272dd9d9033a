// Triangles, in all or for each edge, from their middle vertex. A few lanes take an edge from a root down to a lower
// neighbour, read only what comes after the root in that neighbour's row, and look for it among the root's higher
// neighbours. Both lists are short however large a hub is, and a workgroup's threads mostly ask about one root.
const LANES = 8u;

fn in_window(first: u32, last: u32) -> bool {
  return first < params.window_end && last > params.window_begin;
}

fn credit(entry: u32, amount: u32) {
  if (has_sides && in_window(entry, entry + 1u)) { add_sides(entry, amount); }
}

// Each edge is credited in the row of its lower vertex.
fn count_at(entry: u32, lane: u32) -> u32 {
  let stop = first_entry(indices(entry) + 1u);
  if (stop > entry) { return 0u; }
  let opposite = stop - (above(entry + 1u) - above(entry));
  let root = indices(opposite);
  let first = first_higher(root);
  let last = first_entry(root + 1u);
  if (has_sides && !in_window(opposite, stop) && !in_window(first, last)) { return 0u; }
  var found = 0u;
  for (var at = opposite + 1u + lane; at < stop; at += LANES) {
    let top = indices(at);
    if (in_core(root)) {
      let closes = is_core_edge(root, top);
      if (!has_sides) { found += u32(closes); }
      if (!has_sides || !closes) { continue; }
    }
    let closing = entry_of(first, last, top);
    if (closing == NONE) { continue; }
    found++;
    credit(at, 1u);
    credit(closing, 1u);
  }
  if (found != 0u) { credit(opposite, found); }
  return select(0u, found, in_window(opposite, opposite + 1u));
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = params.begin + group_number(id) * params.per_group;
  let last = min(first + params.per_group, params.end);
  var found = 0u;
  for (var entry = first + thread / LANES; entry < last; entry += THREADS / LANES) {
    found += count_at(entry, thread % LANES);
  }
  add_total(0u, thread, widened(found));
  check_loops();
}
