// A thread keeps a 4 × 4 tile of the result in registers, and takes four terms at a time: 64 multiplications for
// 32 loads, or for 8 where the shapes allow vectors. Neighbouring threads read the same lines, so the cache
// does the work of shared memory, and there is no barrier.

// Where four lines of an operand meet four terms. The tile is stored as four runs of adjacent values.
struct Tile { start: u32, stride: u32, runs: u32, length: u32 }

fn tile_of(problem: u32, lines: u32, line: u32, term: u32, size: vec2u, terms_adjacent: bool) -> Tile {
  let start = problem * lines * params.inner;
  if (terms_adjacent) { return Tile(start + line * params.inner + term, params.inner, size.x, size.y); }
  return Tile(start + term * lines + line, lines, size.y, size.x);
}

fn visit(at: u32) {
  let column = params.first_column + at % params.tile_columns * 4u;
  let strip = at / params.tile_columns;
  let row = params.first_row + strip % params.tile_rows * 4u;
  let part = strip / params.tile_rows % params.parts;
  let problem = params.first_problem + strip / params.tile_rows / params.parts;
  let first = params.first_term + part * params.part_terms;
  let last = min(first + params.part_terms, params.last_term);
  let height = min(4u, params.last_row - row);
  let width = min(4u, params.last_column - column);

  // sums[i][j] is the cell of row i and column j.
  var sums = mat4x4f();
  for (var term = first; term < last; term += 4u) {
    var a = left_tile(tile_of(problem, params.rows, row, term, vec2u(height, last - term), params.turn_left == 0u));
    var b = right_tile(tile_of(problem, params.columns, column, term, vec2u(width, last - term), params.turn_right != 0u));
    if (params.turn_left != 0u) { a = transpose(a); }
    if (params.turn_right != 0u) { b = transpose(b); }
    sums += b * a;
  }

  let start = part * params.cells + (problem * params.rows + row) * params.columns + column;
  for (var i = 0u; i < height; i++) {
    for (var j = 0u; j < width; j++) { put(start + i * params.columns + j, sums[i][j]); }
  }
}
