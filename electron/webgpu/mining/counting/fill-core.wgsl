const LANES = 8u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = params.begin + thread_number(id, thread) / LANES;
  if (vertex >= params.end) { return; }
  let last = first_entry(vertex + 1u);
  for (var entry = first_higher(vertex) + thread % LANES; entry < last; entry += LANES) {
    or_core(core_word(vertex, indices(entry)), core_bit(indices(entry)));
  }
}
