// Adds a piece of a row to a stored system. A piece is (first entry, last entry, slot, 0).
var<workgroup> least_entry: atomic<u32>;
var<workgroup> entry_bound: atomic<u32>;
var<workgroup> span: vec2u;

// The stretch of a piece that holds the columns in reach, which is short if the row is sorted.
fn narrowed(first: u32, last: u32) -> vec2u {
  var own = vec2u(last, first);
  for (var entry = first + thread; entry < last; entry += THREADS) {
    let column = indices(entry);
    if (column >= params.low && column < params.high) { own = vec2u(min(own.x, entry), entry + 1u); }
  }
  // Counted back from the end, since the atomics start at 0.
  atomicMax(&least_entry, last - own.x);
  atomicMax(&entry_bound, own.y);
  workgroupBarrier();
  if (thread == 0u) { span = vec2u(last - atomicLoad(&least_entry), atomicLoad(&entry_bound)); }
  return workgroupUniformLoad(&span);
}

fn add_block(slot: u32, down_quad: u32, across_quad: u32, block: mat4x4f) {
  for (var line = 0u; line < 4u; line++) {
    let at = cell(slot, 4u * down_quad + line, across_quad);
    set_systems(at, systems(at) + block[line]);
  }
}

fn add_tile(slot: u32) {
  for (var mirrored = 0u; mirrored < select(2u, 1u, down == across); mirrored++) {
    add_block(slot, down, across, block00);
    add_block(slot, down, across + side(), block01);
    add_block(slot, down + side(), across, block10);
    add_block(slot, down + side(), across + side(), block11);
    let corner = vec2u(down, across);
    let upper = block01;
    down = corner.y;
    across = corner.x;
    block00 = transpose(block00);
    block01 = transpose(block10);
    block10 = transpose(upper);
    block11 = transpose(block11);
  }
}

// Gathers one block from every slice into the first.
fn merged(block: mat4x4f) -> mat4x4f {
  workgroupBarrier();
  for (var line = 0u; line < 4u; line++) { stage[line * THREADS + thread] = block[line]; }
  workgroupBarrier();
  var sum = block;
  if (slice == 0u) {
    for (var other = 1u; other < slices(); other++) {
      let at = other * tile_count() + thread;
      sum += mat4x4f(stage[at], stage[at + THREADS], stage[at + 2u * THREADS], stage[at + 3u * THREADS]);
    }
  }
  return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local_index: u32) {
  let piece = pieces(group_number(id) / params.parts);
  let part = group_number(id) % params.parts;
  take_tile(local_index, part);
  var entries = piece.xy;
  if (params.narrow != 0u) { entries = narrowed(piece.x, piece.y); }
  if (entries.x >= entries.y) { return; }
  let right_side = accumulate(entries.x, entries.y);
  if (slices() > 1u) {
    block00 = merged(block00);
    block01 = merged(block01);
    block10 = merged(block10);
    block11 = merged(block11);
  }
  if (slice == 0u) { add_tile(piece.z); }
  if (part == 0u && thread < quads()) {
    let column = vec4f(1.0, 0.0, 0.0, 0.0);
    add_block(piece.z, thread, quads(), add_outer(mat4x4f(), right_side, column));
  }
}
