// A thread takes a run of RUN values. With `write` it replaces them by their running sum, which starts from the
// scanned total of its run; without, it only finds that total.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = params.begin / RUN + group_number(id) * 64u + thread;
  if (run >= (params.end + RUN - 1u) / RUN) { return; }
  var sum = totals(run);
  for (var at = run * RUN; at < min(run * RUN + RUN, params.end); at++) {
    let value = values(at);
    if (params.write != 0u) { set_values(at, sum); }
    sum += value;
  }
  set_totals(run, sum);
}
