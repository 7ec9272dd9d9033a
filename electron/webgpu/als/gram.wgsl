// Sums the slots' shares of tableᵀ·table, one thread a cell.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = group_number(id) * 64u + thread;
  if (place >= params.factors * params.factors) { return; }
  let at = place % params.factors;
  var sum = vec2f();
  for (var slot = 0u; slot < params.slots; slot++) {
    sum = add_wide(sum, vec2f(systems(cell(slot, place / params.factors, at / 4u))[at % 4u], 0.0));
  }
  set_result(place, sum.x + sum.y);
}
