// A workgroup scores GROUP_ENTRIES entries, and leaves its squared and its absolute error as two floats each, which
// the host adds in float64. It takes only the entries whose user and item are in reach; an unknown one counts as 0.
var<workgroup> shares: array<vec4f, 64>;

// −1 for an unknown one.
fn known(mapped: i32, count: u32) -> i32 { return select(-1, mapped, u32(mapped) < count); }

fn product(user: u32, item: u32) -> f32 {
  var sum = vec4f();
  for (var at = 0u; at < params.steps; at++) {
    sum += vec4f(user_factors(user * params.steps + at) * item_factors(item * params.steps + at));
  }
  return select(sum.x, sum.x + sum.y + sum.z + sum.w, VECTORS);
}

// The prediction less `params.mean` with biases, so that a large mean does not round the error.
fn predict(user: i32, item: i32) -> f32 {
  var prediction = select(params.mean, 0.0, has_user_biases);
  if (user >= 0 && item >= 0) { prediction = product(u32(user), u32(item)); }
  if (user >= 0) { prediction += user_biases(u32(user)); }
  if (item >= 0) { prediction += item_biases(u32(item)); }
  return prediction;
}

fn add_both(a: vec4f, b: vec4f) -> vec4f { return vec4f(add_wide(a.xy, b.xy), add_wide(a.zw, b.zw)); }

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = params.first + group_number(id) * GROUP_ENTRIES;
  let offset = select(0.0, params.mean, has_user_biases);
  var row = params.begin;
  var sum = vec4f();
  for (var entry = first + thread; entry < min(first + GROUP_ENTRIES, params.last); entry += 64u) {
    if (starts(row + 1u) <= entry) { row++; }
    if (starts(row + 1u) <= entry) { row = row_of(entry, row, params.end); }
    let column = indices(entry);
    let user = known(select(i32(row), user_map(row), has_user_map), params.users);
    let item = known(select(column, item_map(u32(column)), has_item_map), params.items);
    let place = vec2u(max(vec2i(user, item), vec2i()));
    if (any(place < vec2u(params.user_low, params.item_low)) || any(place >= vec2u(params.user_high, params.item_high))) {
      continue;
    }
    let centred = predict(user, item);
    let prediction = offset + centred;
    set_predictions(entry, prediction);
    let value = values(entry);
    let error = opaque(select(value, 1.0, params.implicit != 0u) - offset) - centred;
    let squared = select(error * error, (1.0 + value) * error * error - prediction * prediction, params.implicit != 0u);
    sum = add_both(sum, vec4f(squared, 0.0, abs(error), 0.0));
  }
  shares[thread] = sum;
  workgroupBarrier();
  if (thread == 0u) {
    let at = params.first_sum + group_number(id);
    var whole = sums(at);
    for (var other = 0u; other < 64u; other++) { whole = add_both(whole, shares[other]); }
    set_sums(at, whole);
  }
}
