// The first entry from `first` to `last` whose vertex is not less than `wanted`, or else `last`.
fn first_from(first: u32, last: u32, wanted: u32) -> u32 {
  if (first >= last) { return first; }
  let at = last_up_to(first, last, wanted);
  return at + u32(indices(at) < wanted);
}

// The entry that holds `wanted`, or NONE.
fn entry_of(first: u32, last: u32, wanted: u32) -> u32 {
  if (first >= last) { return NONE; }
  let at = last_up_to(first, last, wanted);
  return select(NONE, at, indices(at) == wanted);
}

// The turns depend on the length alone, so that threads which search one row stay together.
fn last_up_to(first: u32, last: u32, wanted: u32) -> u32 {
  var at = first;
  for (var span = last - first; span > 1u; span -= span >> 1u) {
    let middle = at + (span >> 1u);
    at = select(at, middle, indices(middle) <= wanted);
  }
  return at;
}
