// A row's unknowns are its factors, then its bias if it has one.
fn unknown(row: u32, at: u32) -> f32 {
  if (at < params.factors) { return solved(row * params.factors + at); }
  if (at == params.factors) { return solved_biases(row); }
  return 0.0;
}

fn set_unknown(row: u32, at: u32, value: f32) {
  if (at < params.factors) { set_solved(row * params.factors + at, value); }
  if (at == params.factors) { set_solved_biases(row, value); }
}

// A negative bias_ridge leaves the bias with the ridge of its row.
fn ridge_of(entries: u32, at: u32) -> f32 {
  if (at == params.factors && params.bias_ridge >= 0.0) { return params.bias_ridge; }
  let count = f32(max(entries, 1u));
  let scaled = select(pow(count, params.ridge_exponent), count, params.ridge_exponent == 1.0);
  return params.ridge_per_row + params.ridge_per_entry * scaled;
}
