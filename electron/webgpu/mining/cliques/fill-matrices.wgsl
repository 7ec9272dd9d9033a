// Turns the edges among each root's higher neighbours into a bit matrix of `width` rows and `words` columns. A
// thread makes one whole word, so nothing is cleared or shared. Unless `symmetric`, a row has only higher columns.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let cell = params.begin + thread_number(id, thread);
  if (cell >= params.end) { return; }
  let root = roots(params.first_root + cell / (params.width * params.words));
  let row = cell / params.words % params.width;
  let members = first_higher(root);
  let size = higher_count(root);
  let first = 32u * (cell % params.words);
  let last = min(first + 32u, size);
  var bits = 0u;
  if (row < size) {
    let vertex = indices(members + row);
    for (var column = first; params.symmetric != 0u && column < min(last, row); column++) {
      bits |= u32(higher_entry(indices(members + column), vertex) != NONE) << (column - first);
    }
    let start = max(first, row + 1u);
    if (start < last) {
      // The word's columns all lie in one stretch of the vertex's row, which shrinks as they are found.
      let stop = first_from(first_higher(vertex), first_entry(vertex + 1u), indices(members + last - 1u) + 1u);
      var at = first_higher(vertex);
      for (var column = start; column < last && at < stop; column++) {
        let wanted = indices(members + column);
        var there = indices(at);
        if (there < wanted) {
          at = first_from(at + 1u, stop, wanted);
          if (at < stop) { there = indices(at); }
        }
        bits |= u32(there == wanted) << (column - first);
        at += u32(there == wanted);
      }
    }
  }
  set_matrices(cell, bits);
}
