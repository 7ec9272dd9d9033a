// What every mining kernel has.
const THREADS = 64u;
const NONE = 0xffffffffu;

fn thread_number(id: vec3u, thread: u32) -> u32 { return group_number(id) * THREADS + thread; }

// Some releases of lavapipe give an invocation 65,535 turns of its loops, and from then on silently leave each loop
// after one. Kernels keep well below that, and end with this check so that no count is ever short. No compiler can
// know how many turns it takes.
fn loops_were_cut() -> bool {
  var turns = 0u;
  for (var left = params.groups | 0x100u; left != 0u; left >>= 8u) { turns++; }
  return turns < 2u;
}
