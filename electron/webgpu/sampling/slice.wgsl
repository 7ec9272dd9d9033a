// A list is sorted by type, so two binary searches find a type's range without reading the list.
fn first_of_type(first: u32, last: u32, kind: u32) -> u32 {
  var low = first;
  var high = last;
  while (low < high) {
    let middle = low + (high - low) / 2u;
    if (types(middle) < i32(kind)) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

fn visit(range: u32) {
  let node = node_of(range);
  if (node >= params.rows) {
    report(fault_node);
    return;
  }
  let kind = range % params.type_count;
  let first = offsets(node);
  let last = offsets(node + 1u);
  var begin = select(last, first, kind == 0u);
  var end = last;
  if (has_types) {
    begin = first_of_type(first, last, kind);
    end = first_of_type(begin, last, kind + 1u);
    if ((kind == 0u && begin != first) || (kind + 1u == params.type_count && end != last)) { report(fault_types); }
  }
  set_starts(range, vec2u(begin, 0u));
  set_lengths(range, i32(end - begin));
}
