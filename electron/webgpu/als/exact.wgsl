// Factors a stored system as LDLᵀ, one workgroup a row. Each line of the upper triangle is finished from those above
// it, so it is written once, and the right-hand side at its end gets the forward substitution for free.
// These shares of a diagonal entry are explained in native/core/ops/als.h.
const PIVOT_FLOOR = 2e-6;
const LEAST_RIDGE = 4e-6;

var<workgroup> inverse_pivots: array<f32, MOST_UNKNOWNS>;
var<workgroup> column: array<f32, MOST_UNKNOWNS>;

fn element(slot: u32, line: u32, at: u32) -> f32 { return systems(cell(slot, line, at / 4u))[at % 4u]; }

fn finish_line(slot: u32, line: u32, ridge: f32) {
  for (var above = thread; above < line; above += THREADS) {
    column[above] = element(slot, above, line) * inverse_pivots[above];
  }
  workgroupBarrier();
  for (var quad = line / 4u + thread; quad <= quads(); quad += THREADS) {
    var given = systems(cell(slot, line, quad));
    if (quad == line / 4u) { given[line % 4u] += max(ridge, LEAST_RIDGE * given[line % 4u]); }
    var left = given;
    for (var above = 0u; above < line; above++) { left -= column[above] * systems(cell(slot, above, quad)); }
    set_systems(cell(slot, line, quad), left);
    if (quad == line / 4u) {
      let pivot = left[line % 4u];
      inverse_pivots[line] = select(1.0 / pivot, 0.0, pivot <= PIVOT_FLOOR * given[line % 4u]);
    }
  }
  storageBarrier();
  workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local_index: u32) {
  let task = tasks(group_number(id));
  let slot = task.z;
  let size = params.factors + u32(has_solved_biases);
  thread = local_index;
  if (task.y == 0u) {
    for (var at = thread; at < size; at += THREADS) { set_unknown(task.x, at, 0.0); }
    return;
  }
  merge_slots(slot, task.w);
  for (var line = 0u; line < size; line++) { finish_line(slot, line, ridge_of(task.y, line)); }

  for (var at = thread; at < size; at += THREADS) { column[at] = systems(cell(slot, at, quads())).x; }
  for (var left = size; left > 0u; left--) {
    let line = left - 1u;
    workgroupBarrier();
    let x = column[line] * inverse_pivots[line];
    for (var above = thread; above < line; above += THREADS) { column[above] -= element(slot, above, line) * x; }
    if (thread == 0u) { set_unknown(task.x, line, x); }
  }
}
