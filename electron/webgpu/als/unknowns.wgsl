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

fn ridge_of(entries: u32) -> f32 { return params.ridge_per_row + params.ridge_per_entry * f32(entries); }
