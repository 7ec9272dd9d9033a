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

fn closes_in_core(root: u32, at: u32, stop: u32) -> u32 {
  return u32(is_core_edge(root, indices(min(at, stop - 1u)))) & u32(at < stop);
}

// Four at a time, so that their loads overlap.
fn count_in_core(root: u32, first: u32, stop: u32) -> u32 {
  var found = 0u;
  for (var at = first; at < stop; at += 4u * LANES) {
    found += closes_in_core(root, at, stop) + closes_in_core(root, at + LANES, stop) +
      closes_in_core(root, at + 2u * LANES, stop) + closes_in_core(root, at + 3u * LANES, stop);
  }
  return found;
}

// Each edge is credited in the row of its lower vertex.
fn count_at(entry: u32, lane: u32) -> u32 {
  let stop = first_entry(indices(entry) + 1u);
  if (stop > entry) { return 0u; }
  let opposite = stop - (above(entry + 1u) - above(entry));
  let root = indices(opposite);
  if (!has_sides && in_core(root)) { return count_in_core(root, opposite + 1u + lane, stop); }
  let first = first_higher(root);
  let last = first_entry(root + 1u);
  if (has_sides && !in_window(opposite, stop) && !in_window(first, last)) { return 0u; }
  var found = 0u;
  for (var at = opposite + 1u + lane; at < stop; at += LANES) {
    let top = indices(at);
    if (in_core(root) && !is_core_edge(root, top)) { continue; }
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
