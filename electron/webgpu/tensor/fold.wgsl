// Sums each run of `fold` rows into one.
fn visit(at: u32) {
  let first = at / params.width * params.fold;
  var sum = 0.0;
  for (var row = first; row < min(first + params.fold, params.rows); row++) {
    let value = table(row * params.width + at % params.width);
    sum += select(value, value * value, params.squares != 0u);
  }
  put(at, sum);
}
