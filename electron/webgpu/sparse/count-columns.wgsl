// Counts the entries of the columns from `low` to `high`.
@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = params.begin + group_number(id) * 256u + thread;
  if (at >= params.end) { return; }
  let column = indices(at);
  if (column >= params.low && column < params.high) { add_counts(column, 1u); }
}
