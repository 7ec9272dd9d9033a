// A thread reduces one piece, for one lane of the table's columns. Neighbouring threads take neighbouring lanes, so
// a line of the table is gathered in one transaction, and the sums stay in registers: no atomics and no barriers.
const LOWEST = -0x1.fffffep+127f;

fn cell_of(problem: u32, entry: u32, lane: u32) -> u32 {
  return (problem * params.lines + select(entry - params.first_line, u32(indices(entry)), has_indices)) * params.lanes + lane;
}

fn sum_of(problem: u32, piece: vec4u, lane: u32) -> Lanes {
  var sum = Lanes();
  for (var entry = piece.x; entry < piece.y; entry++) {
    let cell = cell_of(problem, entry, lane);
    var term = table(cell);
    if (has_weights) { term *= weights(problem * params.entries + entry); }
    if (has_marks) { term = select(Lanes(), term, winners(cell) == Places(marks(entry))); }
    sum += term;
  }
  return sum;
}

struct Best { value: Lanes, entry: Places }

// A later level finds the entries of its partial results in `winners`.
fn best_of(problem: u32, piece: vec4u, lane: u32) -> Best {
  var best = Best(Lanes(params.sign * LOWEST), Places(-1));
  for (var entry = piece.x; entry < piece.y; entry++) {
    let cell = cell_of(problem, entry, lane);
    let value = table(cell);
    let wins = (params.sign * value > params.sign * best.value) | (best.entry < Places(0));
    let own = select(Places(i32(entry)), winners(cell), has_winners);
    best = Best(select(best.value, value, wins), select(best.entry, own, wins));
  }
  return best;
}

fn visit(at: u32) {
  let lane = at % params.lanes;
  let piece = pieces(params.first_piece + at / params.lanes % params.window_pieces);
  let problem = params.first_problem + at / params.lanes / params.window_pieces;
  var found: Best;
  if (PICKS) { found = best_of(problem, piece, lane); } else { found.value = sum_of(problem, piece, lane); }

  if (piece.w < WHOLE) {
    let cell = (problem * params.slots + piece.w) * params.lanes + lane;
    set_partial_values(cell, found.value);
    set_partial_entries(cell, found.entry);
    return;
  }
  let row = piece.z;
  let cell = (problem * params.rows + row) * params.lanes + lane;
  if (params.averages != 0u) { found.value /= f32(max(1u, offsets(row + 1u) - offsets(row))); }
  put(cell, found.value);
  set_positions(cell, max(found.entry - Places(i32(offsets(row))), Places(-1)));
}
