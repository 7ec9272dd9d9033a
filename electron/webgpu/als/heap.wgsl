// A lane's best k so far, as a heap with the worst on top. Lane = share × lists + list, and the lanes' heaps are
// interleaved. An element is (key, item + 1); keys order as scores do, and an empty place is all zeros.
fn key_of(score: f32) -> u32 {
  let bits = select(bitcast<u32>(score), 0u, score == 0.0);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn score_of(key: u32) -> f32 { return bitcast<f32>(select(~key, key & 0x7fffffffu, key >= 0x80000000u)); }

fn is_worse(a: vec2u, b: vec2u) -> bool { return a.x < b.x || (a.x == b.x && a.y > b.y); }
fn place_of(lane: u32, at: u32) -> u32 { return at * params.lists * params.shares + lane; }

fn replace_top(lane: u32, size: u32, element: vec2u) {
  var at = 0u;
  while (2u * at + 1u < size) {
    var child = 2u * at + 1u;
    var worst = heaps(place_of(lane, child));
    let other = heaps(place_of(lane, min(child + 1u, size - 1u)));
    if (is_worse(other, worst)) {
      child++;
      worst = other;
    }
    if (!is_worse(worst, element)) { break; }
    set_heaps(place_of(lane, at), worst);
    at = child;
  }
  set_heaps(place_of(lane, at), element);
}
