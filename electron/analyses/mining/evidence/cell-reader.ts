/** Reading one cell costs about as much as copying this many. */
const COST_OF_CELL = 256;

/** Reads cells one at a time until that has cost as much as a copy of the whole column, which it then makes. */
export function cellReader<Cell>(
  column: { read(start: number, count: number): ArrayLike<Cell> },
  length: number,
): (row: number) => Cell {
  let left = length / COST_OF_CELL;
  let whole: ArrayLike<Cell> | undefined;
  return (row) => {
    if (whole) return whole[row]!;
    if (--left < 0) whole = column.read(0, length);
    return column.read(row, 1)[0]!;
  };
}
