// Improves a row's unknowns in place, given `multiply` and `diagonal`. Thread q holds quad q of every vector, and the rest zeros.
// As in native/core/ops/als.h, the first residual is scaled to an absolute sum of 1, since the curvature would
// overflow, and the steps stop when only rounding is left.
const RESIDUAL_FLOOR = 1e-14;
const SMALLEST_RESIDUAL = 1e-30;
// Forming the matrix rounds it by about this share of its diagonal. Without a ridge, a singular one then has directions
// whose curvature is only that rounding, and a step along one would be huge.
const CURVATURE_FLOOR = 2e-6;

var<workgroup> terms: array<f32, THREADS>;
var<workgroup> sum_of_terms: f32;

// The sum of the values of the threads that hold a quad.
fn total(value: f32) -> f32 {
  terms[thread] = value;
  workgroupBarrier();
  if (thread == 0u) {
    var sum = vec2f();
    for (var at = 0u; at < quads(); at += 2u) { sum += vec2f(terms[at], terms[at + 1u]); }
    sum_of_terms = sum.x + sum.y;
  }
  return workgroupUniformLoad(&sum_of_terms);
}

fn conjugate_gradient(row: u32, entries: u32, right_side: vec4f) {
  var ridge = vec4f();
  var x = vec4f();
  if (entries > 0u) {
    for (var at = 0u; at < 4u; at++) {
      x[at] = unknown(row, 4u * thread + at);
      ridge[at] = ridge_of(entries, 4u * thread + at);
    }
  }
  let noise = CURVATURE_FLOOR * diagonal();
  let fragile = total(f32(any(noise > ridge))) > 0.0;
  var direction = x;
  var residual = vec4f();
  var scale = 1.0;
  var norm = 1.0;
  for (var step = 0u; step <= params.steps && entries > 0u; step++) {
    let product = multiply(direction) + ridge * direction;
    if (step == 0u) {
      residual = product - right_side;
      scale = total(dot(abs(residual), vec4f(1.0))) + SMALLEST_RESIDUAL;
      residual /= scale;
    } else {
      let curvature = total(dot(direction, product));
      var least = 0.0;
      if (fragile) { least = total(dot(direction, noise * direction)); }
      if (curvature <= least) { break; }
      let stride = norm / curvature;
      x -= stride * scale * direction;
      residual -= stride * product;
      if (step == params.steps) { break; }
    }
    let next = total(dot(residual, residual));
    if (next <= RESIDUAL_FLOOR) { break; }
    direction = residual + select(next / norm, 0.0, step == 0u) * direction;
    norm = next;
  }
  for (var at = 0u; at < 4u; at++) { set_unknown(row, 4u * thread + at, x[at]); }
}
