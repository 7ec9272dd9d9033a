// `Lanes` is what one thread handles at once: a float, or four.
fn put(at: u32, value: Lanes) {
  if (params.accumulate != 0u) { set_result(at, result(at) + value); } else { set_result(at, value); }
}
