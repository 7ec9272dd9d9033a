// The largest of the words from `begin` to `end`. A workgroup takes 16,384 of them.
var<workgroup> group_largest: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = params.begin + group_number(id) * 16384u;
  var own = 0u;
  for (var at = first + thread; at < min(first + 16384u, params.end); at += 64u) {
    own = max(own, words(at) & params.mask);
  }
  atomicMax(&group_largest, own);
  workgroupBarrier();
  if (thread == 0u) { max_largest(0u, atomicLoad(&group_largest)); }
}
