// Copies a table into rows of whole vectors: the factors, then one more coordinate, then zeros.
fn coordinate(row: u32, at: u32) -> f32 {
  if (at < params.factors) { return table(row * params.factors + at); }
  if (at > params.factors) { return 0.0; }
  return params.filler + extras(row);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = group_number(id) * 64u + thread;
  let row = params.begin + place / params.quads;
  let quad = place % params.quads;
  if (row >= params.end) { return; }
  let at = 4u * quad;
  set_padded(
    row * params.quads + quad,
    packed(vec4f(coordinate(row, at), coordinate(row, at + 1u), coordinate(row, at + 2u), coordinate(row, at + 3u))));
}
