fn visit_entry(problem: u32, row: u32, entry: u32) {
  let column = u32(indices(entry));
  if (column < params.low || column >= params.high) { return; }
  let own = (problem * params.rows + row) * params.lanes;
  let other = (problem * params.columns + column) * params.lanes;
  var sums = Lanes();
  for (var lane = 0u; lane < params.lanes; lane++) {
    let x = row_table(own + lane);
    let y = column_table(other + lane);
    sums += select(x * y, (x - y) * (x - y), params.distance != 0u);
  }
  // A single lane is spread over four, so only the first counts.
  let four = vec4f(sums);
  let score = params.scale * select(four.x, (four.x + four.y) + (four.z + four.w), LANE_SIZE == 4u);
  let at = problem * params.entries + entry;
  if (params.adds != 0u) { set_scores(at, scores(at) + score); } else { set_scores(at, score); }
}
