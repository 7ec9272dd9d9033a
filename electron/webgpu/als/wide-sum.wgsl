// A sum kept as two floats, the second holding what rounding took from the first (Knuth's two-sum). A compiler that
// rearranges arithmetic would find the second to be 0, so each step passes through `params.zero`, which it cannot see.
fn opaque(value: f32) -> f32 { return bitcast<f32>(bitcast<u32>(value) ^ params.zero); }

fn add_wide(a: vec2f, b: vec2f) -> vec2f {
  let term = opaque(b.x);
  let sum = opaque(a.x + term);
  let taken = opaque(sum - a.x);
  let lost = opaque(a.x - opaque(sum - taken)) + opaque(term - taken);
  return vec2f(sum, a.y + b.y + lost);
}
