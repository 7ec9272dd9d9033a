// The segment operations as plain float64 loops.
import { HIGHEST } from '../tensors.ts';

/** `lineOf(entry)` is the entry's line of `table`. */
export function poolOf(
  structure,
  { batch, width, table, weights, reduction },
  lineOf = (entry) => structure.indices[entry],
) {
  const { rows, offsets, entries } = structure;
  const [values, positions] = [[], []];
  for (let problem = 0; problem < batch; problem++) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < width; column++) {
        let [sum, best, position] = [0, reduction === 'min' ? HIGHEST : -HIGHEST, -1];
        for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
          const value = table[(problem * table.length) / batch + lineOf(entry) * width + column];
          sum += value * (weights?.[problem * entries + entry] ?? 1);
          if (position < 0 || (reduction === 'min' ? value < best : value > best)) {
            [best, position] = [value, entry - offsets[row]];
          }
        }
        const mean = sum / Math.max(offsets[row + 1] - offsets[row], 1);
        values.push({ sum, mean, min: best, max: best }[reduction]);
        positions.push(position);
      }
    }
  }
  return { values, positions };
}

function forEachEntry({ entries, rowOf, indices, rows, columns }, batch, visit) {
  for (let problem = 0; problem < batch; problem++) {
    for (let entry = 0; entry < entries; entry++) {
      visit(
        problem * entries + entry,
        problem * rows + rowOf[entry],
        problem * columns + indices[entry],
        entry,
      );
    }
  }
}

export function spreadOf(structure, { batch, width, table, weights, winners }) {
  const sums = new Float64Array(batch * structure.columns * width);
  forEachEntry(structure, batch, (at, row, column, entry) => {
    const position = entry - structure.offsets[structure.rowOf[entry]];
    for (let k = 0; k < width; k++) {
      if (winners && winners[row * width + k] !== position) continue;
      sums[column * width + k] += table[row * width + k] * (weights?.[at] ?? 1);
    }
  });
  return sums;
}

export function scoresOf(structure, { batch, width, rowTable, columnTable, score }) {
  const scores = new Float64Array(batch * structure.entries);
  forEachEntry(structure, batch, (at, row, column) => {
    for (let k = 0; k < width; k++) {
      const [x, y] = [rowTable[row * width + k], columnTable[column * width + k]];
      scores[at] += score === 'dot' ? x * y : (x - y) ** 2;
    }
  });
  return scores;
}

export function broadcastOf(structure, batch, values, segmentValues, combine) {
  const result = [];
  forEachEntry(structure, batch, (at, row) => result.push(combine(values[at], segmentValues[row])));
  return result;
}

export function softmaxOf(structure, batch, values) {
  const reduce = (table, reduction) =>
    poolOf(structure, { batch, width: 1, table, reduction }, (entry) => entry).values;
  const powers = broadcastOf(structure, batch, values, reduce(values, 'max'), (x, y) => Math.exp(x - y));
  return broadcastOf(structure, batch, powers, reduce(powers, 'sum'), (x, y) => x / y);
}

/** The gradient of upstream · forward(input), by central differences. */
export function finiteDifferences(input, upstream, forward) {
  const step = 1e-6;
  const loss = (at, shift) => {
    const moved = Float64Array.from(input);
    moved[at] += shift;
    // An empty segment's extreme is a constant, and too large to take differences of.
    return forward(moved).reduce(
      (sum, value, k) => (Math.abs(value) < HIGHEST ? sum + value * upstream[k] : sum),
      0,
    );
  };
  return Array.from(input, (_, at) => (loss(at, step) - loss(at, -step)) / (2 * step));
}
