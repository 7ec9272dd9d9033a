// Adds the 32-bit limbs of a run of roots to the caller's 64-bit ones, which start at `params.begin`.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = params.begin + thread_number(id, thread);
  if (at >= params.end) { return; }
  let amount = limbs(at - params.begin);
  let old = tallies(at);
  set_tallies(at, old + vec2u(amount, u32(old.x > ~amount)));
}
