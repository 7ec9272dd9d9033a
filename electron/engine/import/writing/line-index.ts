/** The line of each row. It holds only the rows where the step from one line to the next changes. */
export class LineIndex {
  readonly #runs: { row: number; line: number; step: number }[] = [];
  #rows = 0;

  append(lines: ArrayLike<number>): void {
    let run = this.#runs.at(-1);
    for (let at = 0; at < lines.length; at++) {
      const [row, line] = [this.#rows + at, lines[at]!];
      if (run && row === run.row + 1) run.step = line - run.line;
      else if (!run || line !== run.line + (row - run.row) * run.step)
        this.#runs.push((run = { row, line, step: 0 }));
    }
    this.#rows += lines.length;
  }

  /** For rows on consecutive lines. After three of them, the last run has a step of 1. */
  appendConsecutive(line: number, rows: number): void {
    this.append([line, line + 1, line + 2].slice(0, rows));
    this.#rows += Math.max(0, rows - 3);
  }

  lineOf(row: number): number {
    const run = this.#runs.findLast((candidate) => candidate.row <= row)!;
    return run.line + (row - run.row) * run.step;
  }
}
