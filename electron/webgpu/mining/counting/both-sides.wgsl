// Gives both entries of an edge the triangles that were credited to the one in its lower vertex's row.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let entry = params.begin + thread_number(id, thread);
  if (entry >= params.end) { return; }
  let opposite = first_entry(indices(entry) + 1u) - (above(entry + 1u) - above(entry));
  set_per_entry(entry, sides(min(entry, opposite)));
}
