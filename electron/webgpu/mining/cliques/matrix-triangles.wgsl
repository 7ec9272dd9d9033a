// The edges and triangles of matrices that have only higher columns: with their roots, triangles and 4-cliques.
// A thread keeps one word of a row, and ANDs it with the same word of each row that its own is adjacent to. The
// threads of a row thus read each of those rows together.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let cell = params.begin + thread_number(id, thread);
  if (cell >= params.end) { return; }
  let own = matrices(cell);
  if (own == 0u) { return; }
  let word = cell % params.words;
  let row = cell / params.words % params.width;
  let column = cell - row * params.words;
  var found = 0u;
  for (var before = row / 32u; before <= word; before++) {
    for (var bits = matrices(cell - word + before); bits != 0u; bits &= bits - 1u) {
      found += countOneBits(own & matrices(column + (32u * before + firstTrailingBit(bits)) * params.words));
    }
  }
  add_total(0u, thread, widened(countOneBits(own)));
  add_total(1u, thread, widened(found));
  check_loops();
}
