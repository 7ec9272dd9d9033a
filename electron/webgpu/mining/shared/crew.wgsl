// What the workers of a depth-first search share: see crew.ts.

// Above this, a worker stops at the next point from which it can go on.
var<private> spent: u32;

fn has_fuel() -> bool { return spent < params.fuel; }

// The number of a root that no worker has had, or NONE.
fn take_root() -> u32 {
  if (control(NEXT_ROOT) >= params.roots) { return NONE; }
  let turn = add_control(NEXT_ROOT, 1u);
  return select(NONE, turn, turn < params.roots);
}

fn wait_for_work(worker: u32) { set_control(params.waiting + add_control(IDLE, 1u), worker); }

// A worker that waits, or NONE. None begins to wait while this can be called.
fn take_idle_worker() -> u32 {
  if (i32(control(IDLE)) <= 0) { return NONE; }
  let count = sub_control(IDLE, 1u);
  if (i32(count) > 0) { return control(params.waiting + count - 1u); }
  add_control(IDLE, 1u);
  return NONE;
}

// `left` is how much of one root the worker still has to do.
fn end_round(left: f32) {
  if (params.left_scale != 0.0 && left > 0.0) { add_control(LEFT, u32(ceil(left * params.left_scale))); }
  if (loops_were_cut()) { set_control(CUT, 1u); }
}
