// A thread makes a run of words of a row's bitmap, from the stretch of the row that falls in them.
const RUN = 16u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = params.begin + thread_number(id, thread);
  if (run >= params.end) { return; }
  let runs = (params.bitmap_words + RUN - 1u) / RUN;
  let row = chosen(1u + run / runs);
  let low = 32u * RUN * (run % runs);
  let last = offsets(2u * row + 2u);
  for (var entry = first_from(offsets(2u * row), last, low); entry < last; entry++) {
    let vertex = indices(entry);
    if (vertex - low >= 32u * RUN) { break; }
    let word = run / runs * params.bitmap_words + vertex / 32u;
    set_bitmaps(word, bitmaps(word) | (1u << (vertex % 32u)));
  }
}
