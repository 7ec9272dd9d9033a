// Σ weight·y·yᵀ and Σ target·y over a run of entries. The workgroup stages a few vectors y at a time, and each
// thread keeps one 8 × 8 tile of the lower triangle in registers: four loads feed 64 multiplications.
//
// A vector is 2·side quads, and tile line t covers quads t and t + side, so that neighbouring threads read
// neighbouring quads. When there are threads for several triangles, each such slice takes a share of the entries.
const LOADS = 4u;

var<workgroup> stage: array<vec4f, THREADS * LOADS>;
var<workgroup> stage_weights: array<f32, select(1u, THREADS * LOADS / 2u, IMPLICIT)>;

var<private> thread: u32;
var<private> slice: u32;
var<private> down: u32;
var<private> across: u32;
// Column c of a block belongs to coordinate c of the quad that `down` gives.
var<private> block00: mat4x4f;
var<private> block01: mat4x4f;
var<private> block10: mat4x4f;
var<private> block11: mat4x4f;

fn tile_count() -> u32 { return side() * (side() + 1u) / 2u; }
fn slices() -> u32 { return max(1u, THREADS / tile_count()); }
fn has_tile() -> bool { return slice < slices(); }

// `part` picks among the workgroups that share a triangle too large for one.
fn take_tile(local_index: u32, part: u32) {
  thread = local_index;
  let place = part * THREADS + thread;
  let tile = place % tile_count();
  slice = place / tile_count();
  // The half keeps a rough square root from landing on the wrong side of a whole number.
  down = u32((sqrt(8.0 * f32(tile) + 5.0) - 1.0) * 0.5);
  across = tile - down * (down + 1u) / 2u;
}

fn add_outer(block: mat4x4f, a: vec4f, b: vec4f) -> mat4x4f {
  return mat4x4f(
    fma(a.xxxx, b, block[0]), fma(a.yyyy, b, block[1]), fma(a.zzzz, b, block[2]), fma(a.wwww, b, block[3]));
}

fn add_staged(count: u32) {
  for (var line = slice; line < count; line += slices()) {
    let at = line * quads();
    var a0 = stage[at + down];
    var a1 = stage[at + down + side()];
    let b0 = stage[at + across];
    let b1 = stage[at + across + side()];
    if (IMPLICIT) {
      a0 *= stage_weights[line];
      a1 *= stage_weights[line];
    }
    block00 = add_outer(block00, a0, b0);
    block01 = add_outer(block01, a0, b1);
    block10 = add_outer(block10, a1, b0);
    block11 = add_outer(block11, a1, b1);
  }
}

// Adds up `count` vectors from the stage. Thread q gets quad q.
fn sum_staged(count: u32) -> vec4f {
  var sum = vec4f();
  if (thread < quads()) {
    for (var line = 0u; line < count; line++) { sum += stage[line * quads() + thread]; }
  }
  return sum;
}

// Takes only the columns from `params.low` to `params.high`, and returns the right-hand side. Without indices, entry
// i is column i.
fn accumulate(first: u32, last: u32) -> vec4f {
  let lanes = THREADS / quads();
  let lane = thread / quads();
  let quad = thread % quads();
  var right_side = vec4f();
  for (var base = first; base < last; base += lanes * LOADS) {
    if (lane < lanes) {
      // No branch lies between these loads, so they are all in flight together.
      for (var load = 0u; load < LOADS; load++) {
        let line = load * lanes + lane;
        let entry = min(base + line, last - 1u);
        let found = select(entry, indices(entry), has_indices);
        let column = clamp(found, params.low, params.high - 1u);
        let counts = found == column && base + line < last;
        let y = select(vec4f(), unpacked(table(column * quads() + quad)), counts);
        let value = values(entry);
        right_side += select(value - params.mean - biases(column), 1.0 + value, IMPLICIT) * y;
        stage[line * quads() + quad] = y;
        if (IMPLICIT && quad == 0u) { stage_weights[line] = value; }
      }
    }
    workgroupBarrier();
    if (has_tile()) { add_staged(min(lanes * LOADS, last - base)); }
    workgroupBarrier();
  }
  stage[thread] = right_side;
  workgroupBarrier();
  return sum_staged(lanes);
}
