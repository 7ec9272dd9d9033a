// There are no atomics on floats, and their sums would depend on the order. So a first pass finds each cell's
// largest weight, and a second adds the weights as 96-bit integers in units of 2^−62 of that one's leading digit.
// A cell is four words: that weight's bits, turned left by one to put the size first, and the sum.
fn visit_entry(problem: u32, row: u32, entry: u32) {
  let line = select(i32(row), row_map(row), has_row_map);
  let place = select(indices(entry), column_map(u32(indices(entry))), has_column_map);
  let cell = u32(line) * params.width + u32(place);
  if (line < 0 || place < 0 || cell < params.first_cell || cell >= params.last_cell) { return; }
  let at = 4u * (cell - params.first_cell);
  let bits = select(0x3f800000u, weights(entry), has_weights);
  let turned = (bits << 1u) | (bits >> 31u);
  if (params.adding == 0u) {
    if (totals(at) < turned) { max_totals(at, turned); }
    return;
  }

  let exponent = turned >> 24u;
  let top = ((bits & 0x7fffffu) | (u32(exponent > 0u) << 23u)) << 7u;
  let by = max(totals(at) >> 24u, 1u) - max(exponent, 1u);
  if (by >= 64u) { return; }
  var limbs = select(vec3u((top << 1u) << (31u - (by & 31u)), top >> (by & 31u), 0u), vec3u(top >> (by & 31u), 0u, 0u), by >= 32u);
  var carry = bits >> 31u;
  if (carry == 1u) { limbs = ~limbs; }
  for (var limb = 0u; limb < 3u; limb++) {
    let term = limbs[limb] + carry;
    carry = u32(term < carry);
    if (term != 0u) { carry += u32(add_totals(at + 1u + limb, term) > ~term); }
  }
}
