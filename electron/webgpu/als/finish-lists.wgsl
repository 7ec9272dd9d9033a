// Merges a user's heaps into the first, and empties that into the list from its end.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = group_number(id) * 64u + thread;
  if (list >= params.lists) { return; }
  for (var at = params.k; at < params.shares * params.k; at++) {
    let element = heaps(place_of(at / params.k * params.lists + list, at % params.k));
    if (is_worse(heaps(place_of(list, 0u)), element)) { replace_top(list, params.k, element); }
  }
  let offset = users(params.quads * params.lists + list).x;
  for (var size = params.k; size > 0u; size--) {
    let top = heaps(place_of(list, 0u));
    set_top_items(list * params.k + size - 1u, i32(top.y) - 1);
    set_top_scores(list * params.k + size - 1u, select(score_of(top.x) + offset, -0x1.fffffep127f, top.y == 0u));
    replace_top(list, size - 1u, heaps(place_of(list, size - 1u)));
  }
}
