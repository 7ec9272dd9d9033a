// One digit of a radix sort. A thread walks one run of the pairs in order, with a cursor of its own for each digit,
// so the sort is stable without atomics. From zeros, the walk counts; from the scanned counts, it places. Only the
// pairs that land from `low` to `high` are written, which lets the output be larger than what can be bound.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = params.begin / params.run_length + group_number(id) * 64u + thread;
  if (run >= params.runs) { return; }
  let first = run * params.run_length;
  for (var at = max(first, params.begin); at < min(first + params.run_length, params.end); at++) {
    let key = keys(at);
    let cursor = ((key >> params.shift) & params.mask) * params.runs + run;
    let place = cursors(cursor);
    set_cursors(cursor, place + 1u);
    if (place >= params.low && place < params.high) {
      set_sorted_keys(place, key);
      set_sorted_payload(place, select(payload(at), at, params.number != 0u));
    }
  }
}
