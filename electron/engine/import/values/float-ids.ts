// NumPy's savetxt writes the id 7 as 7.000000000000000000e+00, which nobody would type to ask for it.
import { cellText, type Cells } from '../writing/dictionary.ts';

export function isSavedFloat(cell: string): boolean {
  return /^\d\.\d{18}e\+\d\d$/.test(cell) && Number.isSafeInteger(Number(cell));
}

/** Rewrites such cells in place, as their digits. */
export function spellWholeNumbers(cells: Cells): void {
  const { bytes, spans, picks } = cells;
  for (const cell of picks) {
    const text = cellText(cells, cell);
    if (isSavedFloat(text))
      spans[2 * cell + 1] = spans[2 * cell]! + bytes.write(String(Number(text)), spans[2 * cell]!);
  }
}
