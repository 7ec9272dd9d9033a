// A thread for each of `count` indices from `begin`. The kernel that is joined to this defines `visit`.
@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let offset = group_number(id) * 128u + thread;
  if (offset < params.count) { visit(params.begin + offset); }
}
