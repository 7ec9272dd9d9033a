// The row from `begin` to `end` that holds an entry. `starts` are the matrix's offsets.
fn row_of(entry: u32, begin: u32, end: u32) -> u32 {
  var low = begin;
  var high = end;
  while (high - low > 1u) {
    let middle = low + (high - low) / 2u;
    if (starts(middle) <= entry) { low = middle; } else { high = middle; }
  }
  return low;
}
