// The centralities straight from their definitions, on dense matrices.
import { range } from './counting.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Of vertices numbered from 0. `merge` joins the weights of repeats, and a pair with no edge has `none`. */
export function denseMatrix(size, edges, { directed, weighted }, merge, none) {
  const cells = range(size).map(() => Array(size).fill(none));
  for (const [from, to, weight] of edges.filter(([from, to]) => from !== to)) {
    cells[from][to] = weighted ? merge(cells[from][to], weight) : 1;
    if (!directed) cells[to][from] = cells[from][to];
  }
  return cells;
}

/** Floyd and Warshall's method, which here counts the shortest paths too. */
export function allPairs(size, edges, choice) {
  const distances =
    choice.weightsAre === 'strengths'
      ? denseMatrix(size, edges, choice, (a, b) => a + b, 0).map((row) => row.map((total) => 1 / total))
      : denseMatrix(size, edges, choice, Math.min, Infinity);
  const counts = distances.map((row) => row.map((length) => Number(length < Infinity)));
  const pairs = range(size).flatMap((from) => range(size).map((to) => [from, to]));
  const through = (from, via, to) =>
    new Set([from, via, to]).size < 3 ? Infinity : distances[from][via] + distances[via][to];
  for (const via of range(size))
    for (const [from, to] of pairs) {
      const length = through(from, via, to);
      if (length === Infinity || length > distances[from][to] + 1e-9) continue;
      if (length < distances[from][to] - 1e-9) [distances[from][to], counts[from][to]] = [length, 0];
      counts[from][to] += counts[from][via] * counts[via][to];
    }
  const share = (from, via, to) =>
    Math.abs(through(from, via, to) - distances[from][to]) < 1e-9
      ? (counts[from][via] * counts[via][to]) / counts[from][to]
      : 0;
  return {
    distances,
    counts,
    share,
    betweenness: () =>
      range(size).map(
        (via) => sum(pairs.map(([from, to]) => share(from, via, to))) / (choice.directed ? 1 : 2),
      ),
    closeness: () => distances.map((row) => sum(row.map((length) => 1 / length)) / (size - 1)),
  };
}

export const transposed = (matrix) => matrix.map((_, at) => matrix.map((row) => row[at]));

export function product(left, right) {
  const columns = transposed(right);
  return left.map((row) => columns.map((column) => sum(row.map((value, at) => value * column[at]))));
}

/** By squaring the matrix, shifted so that no other eigenvalue is as large. The highest is 1. */
export function leadingVector(matrix) {
  const scaled = (rows) => {
    const most = Math.max(...rows.map(sum));
    return rows.map((row) => row.map((value) => value / most));
  };
  let power = scaled(matrix).map((row, at) => row.with(at, row[at] + 0.5));
  for (let squarings = 0; squarings < 24; squarings++) power = scaled(product(power, power));
  return power.map(sum);
}
