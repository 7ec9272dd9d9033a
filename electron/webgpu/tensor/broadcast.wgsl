fn visit_entry(problem: u32, row: u32, entry: u32) {
  let at = problem * params.entries + entry;
  put(at, apply(values(at), segment_values(problem * params.rows + row)));
}
