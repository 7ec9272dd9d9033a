// Conjugate gradient on a stored system, one workgroup a row.
var<workgroup> operand: array<vec4f, THREADS>;
var<private> own_slot: u32;

fn multiply(own: vec4f) -> vec4f {
  operand[thread] = own;
  workgroupBarrier();
  var sum = vec4f();
  if (thread < quads()) {
    // The matrix is symmetric, so reading it by rows keeps neighbouring threads on neighbouring quads.
    let step = quads() + 1u;
    for (var quad = 0u; quad < quads(); quad++) {
      let at = cell(own_slot, 4u * quad, thread);
      sum += mat4x4f(systems(at), systems(at + step), systems(at + 2u * step), systems(at + 3u * step)) * operand[quad];
    }
  }
  return sum;
}

fn diagonal() -> vec4f {
  var found = vec4f();
  if (thread < quads()) {
    for (var at = 0u; at < 4u; at++) { found[at] = systems(cell(own_slot, 4u * thread + at, thread))[at]; }
  }
  return found;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local_index: u32) {
  let task = tasks(group_number(id));
  thread = local_index;
  own_slot = task.z;
  merge_slots(task.z, task.w);
  var right_side = vec4f();
  if (thread < quads()) {
    for (var at = 0u; at < 4u; at++) { right_side[at] = systems(cell(own_slot, 4u * thread + at, quads())).x; }
  }
  conjugate_gradient(task.x, task.y, right_side);
}
