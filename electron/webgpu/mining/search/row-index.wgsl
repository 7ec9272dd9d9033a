// See row-index.ts.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = params.begin + thread_number(id, thread);
  if (row >= params.end) { return; }
  let first = offsets(2u * row);
  var bitmap = NONE;
  if (row < params.rows && offsets(2u * row + 2u) - first >= params.long_row) {
    let slot = add_chosen(0u, 1u);
    set_chosen(1u + slot, row);
    bitmap = slot * params.bitmap_words;
  }
  set_rows(2u * row, first);
  set_rows(2u * row + 1u, bitmap);
}
