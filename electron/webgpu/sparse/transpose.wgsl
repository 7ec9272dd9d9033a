// Fills the places of the transpose whose entries come from the source's `first` to `last`.
@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = params.low + group_number(id) * 256u + thread;
  if (place >= params.high) { return; }
  let entry = order(place);
  if (entry < params.first || entry >= params.last) { return; }
  set_new_indices(place, i32(row_of(entry, params.begin, params.end)));
  set_new_values(place, values(entry));
}
