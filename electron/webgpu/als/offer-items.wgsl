// A thread scores one user against its share of the items, eight at a time, and drops a score unless it beats the
// worst of its heap. Heaps soon get hard to enter, so the cost is that of the product, and no users × items matrix
// ever exists. Neighbouring threads read the same items.
const LOWEST = -0x1.fffffep127f;

fn may_give(list: u32, item: u32) -> bool {
  if (has_allowed && allowed(item) == 0u) { return false; }
  var low = skip_starts(list);
  var high = skip_starts(list + 1u);
  while (low < high) {
    let middle = low + (high - low) / 2u;
    let found = skipped(middle);
    if (found == item) { return false; }
    if (found < item) { low = middle + 1u; } else { high = middle; }
  }
  return true;
}

fn four_products(x: vec4f, rows: vec4u, quad: u32) -> vec4f {
  return x * mat4x4f(items(rows.x + quad), items(rows.y + quad), items(rows.z + quad), items(rows.w + quad));
}

fn threshold(lane: u32) -> f32 {
  let key = heaps(place_of(lane, 0u)).x;
  return select(score_of(key), LOWEST, key == 0u);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let lane = group_number(id) * 64u + thread;
  if (lane >= params.lists * params.shares) { return; }
  let list = lane % params.lists;
  var worst = threshold(lane);
  for (var first = params.low + 8u * (lane / params.lists); first < params.high; first += 8u * params.shares) {
    let last = vec4u(params.high - 1u);
    let near = min(first + vec4u(0u, 1u, 2u, 3u), last) * params.quads;
    let far = min(first + vec4u(4u, 5u, 6u, 7u), last) * params.quads;
    var near_scores = vec4f();
    var far_scores = vec4f();
    for (var quad = 0u; quad < params.quads; quad++) {
      let x = users(quad * params.lists + list);
      near_scores += four_products(x, near, quad);
      far_scores += four_products(x, far, quad);
    }
    if (!any((near_scores > vec4f(worst)) | (far_scores > vec4f(worst)))) { continue; }
    for (var at = 0u; at < min(8u, params.high - first); at++) {
      let score = select(near_scores, far_scores, at >= 4u)[at % 4u];
      if (score > worst && may_give(list, first + at)) {
        replace_top(lane, params.k, vec2u(key_of(score), first + at + 1u));
        worst = threshold(lane);
      }
    }
  }
}
