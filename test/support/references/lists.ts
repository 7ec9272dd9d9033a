// The list models in plain float64. Rows are [user, item, value, time in seconds], with ids that are their own codes.
const DAY = 86_400;

export const numbers = (count) => Array.from({ length: count }, (_, at) => at);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** For each item, its rows weighed by a half-life in days. */
export function activity(rows, items, halfLife, now = Math.max(...rows.map((row) => row[3]))) {
  const sums = new Array(items).fill(0);
  for (const [, item, , time] of rows) sums[item] += 2 ** ((time - now) / DAY / halfLife);
  return sums;
}

export function boosts(rows, items, { trend = 0, trendHalfLife }) {
  const [recent, ever] = [trendHalfLife ?? 1, Infinity].map((halfLife) => activity(rows, items, halfLife));
  return numbers(items).map((item) => (recent[item] / sum(recent) / (ever[item] / sum(ever))) ** trend);
}

/** A user's items by time, and then as given, with their repeats. */
export function sequence(rows, user) {
  return rows
    .filter((row) => row[0] === user)
    .sort((a, b) => a[3] - b[3])
    .map(([, item]) => item);
}

/** From each item to its weight. */
export function recentWeights(items, recency = 1) {
  return new Map([...new Set(items.toReversed())].map((item, later) => [item, recency ** later]));
}

/** Items by items: the k largest shrunk cosines of each, or with a window those of the ordered counts. */
export function neighbourWeights(rows, items, { neighbours, shrink, window = 0 }) {
  const counts = numbers(items).map(() => new Array(items).fill(0));
  const sizes = new Array(items).fill(0);
  for (const user of new Set(rows.map(([one]) => one))) {
    const own = window ? sequence(rows, user) : [...new Set(sequence(rows, user))];
    own.forEach((from, first) => {
      sizes[from]++;
      own.forEach((to, second) => {
        if (!window) counts[from][to]++;
        else if (second > first && second - first <= window) counts[from][to] += 1 / (second - first);
      });
    });
  }
  return counts.map((row, from) => {
    const cosines = row.map((count, to) =>
      to === from || !count ? 0 : count / (Math.sqrt(sizes[from] * sizes[to]) + shrink),
    );
    const kept = numbers(items)
      .sort((a, b) => Math.fround(cosines[b]) - Math.fround(cosines[a]))
      .slice(0, neighbours);
    return cosines.map((cosine, to) => (kept.includes(to) ? cosine : 0));
  });
}

/** By Gauss and Jordan, for a positive definite matrix. */
export function inverse(matrix) {
  const rows = matrix.map((row, at) => [...row, ...row.map((_, column) => Number(column === at))]);
  rows.forEach((_, step) => {
    const pivot = (rows[step] = rows[step].map((value) => value / rows[step][step]));
    for (const row of rows) {
      const factor = row[step];
      if (row !== pivot) for (let at = 0; at < row.length; at++) row[at] -= factor * pivot[at];
    }
  });
  return rows.map((row) => row.slice(matrix.length));
}

/** Items by items: EASE's B. */
export function easeWeights(rows, items, lambda) {
  const gram = numbers(items).map((row) => numbers(items).map((column) => (row === column ? lambda : 0)));
  for (const user of new Set(rows.map(([one]) => one))) {
    const own = new Set(sequence(rows, user));
    for (const from of own) for (const to of own) gram[from][to]++;
  }
  const precision = inverse(gram);
  return precision.map((row, from) => row.map((value, to) => (from === to ? 0 : -value / precision[to][to])));
}
