// A thread for each entry and problem, whatever the lengths of the rows. `row_marks` has the row of every 64th
// entry, which leaves a search of a step or two. The kernel that is joined to this defines `visit_entry`.
fn visit(at: u32) {
  let entry = params.first_entry + at % params.window_entries;
  var low = max(row_marks(entry / 64u), params.first_row);
  var high = min(row_marks(entry / 64u + 1u), params.last_row);
  while (low < high) {
    let middle = low + (high - low + 1u) / 2u;
    if (offsets(middle) <= entry) { low = middle; } else { high = middle - 1u; }
  }
  visit_entry(params.first_problem + at / params.window_entries, low, entry);
}
