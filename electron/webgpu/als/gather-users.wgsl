// Lays out the asked users that are in reach quad by quad, so that neighbouring threads read neighbouring users.
// The coordinate after the factors is 1, for the item's bias, and one more quad holds what is added to every score.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = group_number(id) * 64u + thread;
  if (list >= params.lists) { return; }
  let user = asked(list);
  if (user < params.low || user >= params.high) { return; }
  for (var at = 0u; at < params.factors + u32(has_biases); at++) {
    var value = 1.0;
    if (at < params.factors) { value = factors(user * params.factors + at); }
    set_users(4u * (at / 4u * params.lists + list) + at % 4u, value);
  }
  if (has_biases) { set_users(4u * (params.quads * params.lists + list), params.mean + biases(user)); }
}
