// Σ weight·y·yᵀ and Σ target·y over a run of entries. The workgroup stages a few vectors y at a time, and each
// thread keeps one 8 × 8 tile of the lower triangle in registers: four loads feed 64 multiplications.
//
// A vector is 2·side quads, and tile line t covers quads t and t + side, so that neighbouring threads read
// neighbouring quads. When there are threads for several triangles, each such slice takes a share of the entries.
//
// An entry takes three steps, a stage apart: one thread reads its column, its vector is fetched into registers, and it
// is summed. So the threads multiply one stage while the loads for the next two are under way.
const LOADS = 4u;
const MOST_LINES = min(THREADS, 64u);

var<workgroup> stage: array<vec4f, THREADS * LOADS>;
// For each line: its vector's first quad in the table; its target, and 1 if it takes part; its weight.
var<workgroup> stage_starts: array<u32, MOST_LINES>;
var<workgroup> stage_targets: array<vec2f, MOST_LINES>;
var<workgroup> stage_weights: array<f32, MOST_LINES>;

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

struct Entry { column: u32, value: f32 }

// Without indices, entry i is column i.
fn entry_at(entry: u32) -> Entry { return Entry(select(entry, indices(entry), has_indices), values(entry)); }
fn in_reach(column: u32) -> u32 { return clamp(column, params.low, params.high - 1u); }
fn fetch(line: u32, quad: u32) -> vec4f { return unpacked(table(stage_starts[line] + quad)); }

// Returns the line's part of the right-hand side.
fn put(line: u32, quad: u32, fetched: vec4f) -> vec4f {
  let aim = stage_targets[line];
  let y = select(vec4f(), fetched, aim.y != 0.0);
  stage[line * quads() + quad] = y;
  return aim.x * y;
}

// Takes only the columns from `params.low` to `params.high`, and returns the right-hand side.
fn accumulate(first: u32, last: u32) -> vec4f {
  if (first == last) { return vec4f(); }
  let lanes = min(THREADS / quads(), MOST_LINES / LOADS);
  let lines = lanes * LOADS;
  let line = LOADS * (thread / quads());
  let quad = thread % quads();
  var right_side = vec4f();
  var entry = entry_at(min(first + thread, last - 1u));
  if (thread < lines) { stage_starts[thread] = in_reach(entry.column) * quads(); }
  var staged = 0u;
  for (var base = first; ; base += lines) {
    workgroupBarrier();
    // The loads are written out, since a loop is not unrolled and would wait for each.
    var y = mat4x4f();
    if (line < lines) {
      y = mat4x4f(fetch(line, quad), fetch(line + 1u, quad), fetch(line + 2u, quad), fetch(line + 3u, quad));
    }
    var bias = 0.0;
    var next = Entry();
    if (thread < lines) {
      bias = biases(in_reach(entry.column));
      next = entry_at(min(base + lines + thread, last - 1u));
    }
    if (has_tile()) { add_staged(staged); }
    if (base >= last) { break; }
    if (thread < lines) {
      let aim = select(entry.value - params.mean - bias, 1.0 + entry.value, IMPLICIT);
      stage_targets[thread] = vec2f(aim, f32(entry.column == in_reach(entry.column) && base + thread < last));
    }
    workgroupBarrier();
    if (line < lines) {
      right_side += put(line, quad, y[0]) + put(line + 1u, quad, y[1]) + put(line + 2u, quad, y[2]) + put(line + 3u, quad, y[3]);
    }
    if (thread < lines) {
      stage_weights[thread] = entry.value;
      stage_starts[thread] = in_reach(next.column) * quads();
    }
    entry = next;
    staged = min(lines, last - base);
  }
  workgroupBarrier();
  stage[thread] = right_side;
  workgroupBarrier();
  return sum_staged(lanes);
}
