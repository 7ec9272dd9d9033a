// Turns the edges among each root's higher neighbours into a bit matrix of `width` rows and `words` columns. A
// thread makes one whole word, so nothing is cleared or shared. Unless `symmetric`, a row has only higher columns.
fn is_edge(lower: u32, higher: u32) -> bool {
  if (in_core(lower)) { return is_core_edge(lower, higher); }
  return higher_entry(lower, higher) != NONE;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let cell = params.begin + thread_number(id, thread);
  if (cell >= params.end) { return; }
  let root = roots(params.first_root + cell / (params.width * params.words));
  let row = cell / params.words % params.width;
  let members = first_higher(root);
  let size = higher_count(root);
  let first = 32u * (cell % params.words);
  var bits = 0u;
  if (row < size) {
    let vertex = indices(members + row);
    let last = min(first + 32u, size);
    for (var column = select(max(first, row + 1u), first, params.symmetric != 0u); column < last; column++) {
      let other = indices(members + column);
      bits |= u32(is_edge(min(vertex, other), max(vertex, other))) << (column - first);
    }
  }
  set_matrices(cell, bits);
}
