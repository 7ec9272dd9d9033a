// A range's entries, less the `gaps` of `left_out` from `first_gap` on.
struct Candidates { start: u32, first_gap: u32, gaps: u32, count: u32 }

fn first_left_out(least: u32, entry: u32) -> u32 {
  var low = least;
  var high = params.left_out_count;
  while (low < high) {
    let middle = low + (high - low) / 2u;
    if (left_out(middle) < entry) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

fn candidates_of(range: u32) -> Candidates {
  let start = starts(range).x;
  let size = u32(lengths(range));
  let first_gap = first_left_out(0u, start);
  let gaps = first_left_out(first_gap, start + size) - first_gap;
  return Candidates(start, first_gap, gaps, size - gaps);
}

fn come_whole(candidates: Candidates, fan_out: i32) -> bool {
  return fan_out < 0 || candidates.count == 0u || (params.replace == 0u && candidates.count <= u32(fan_out));
}
