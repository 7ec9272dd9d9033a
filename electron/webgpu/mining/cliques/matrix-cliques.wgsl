// The 4-cliques of matrices that have only higher columns: with their roots, 5-cliques. A thread takes the edges from
// one row into one of its words, and looks for their last vertices in one word, as matrix-triangles.wgsl does.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = params.begin + thread_number(id, thread);
  let word = item % params.words;
  let cell = item / params.words;
  let second_word = cell % params.words;
  if (item >= params.end || word < second_word) { return; }
  let first_row = cell - second_word;
  let own = matrices(first_row + word);
  if (own == 0u) { return; }
  let matrix = cell - cell % (params.width * params.words);
  var found = 0u;
  for (var seconds = matrices(cell); seconds != 0u; seconds &= seconds - 1u) {
    let second_row = matrix + (32u * second_word + firstTrailingBit(seconds)) * params.words;
    let lasts = own & matrices(second_row + word);
    for (var before = second_word; before <= word && lasts != 0u; before++) {
      for (var thirds = matrices(first_row + before) & matrices(second_row + before); thirds != 0u; thirds &= thirds - 1u) {
        found += countOneBits(lasts & matrices(matrix + (32u * before + firstTrailingBit(thirds)) * params.words + word));
      }
    }
  }
  add_total(2u, thread, widened(found));
  check_loops();
}
