import { seeded } from './seeded.ts';

const numbers = (count) => Array.from({ length: count }, (_, at) => at);

/** Ids are their own codes. The last 40 users and the last 40 items have one rating each, so a split leaves some cold. */
export function sparseRatings() {
  const random = seeded(3);
  const value = () => 1 + Math.floor(5 * random());
  const rows = numbers(50).flatMap((user) =>
    numbers(45).flatMap((item) => (random() < 0.5 - item / 110 ? [[user, item, value()]] : [])),
  );
  for (const at of numbers(40)) rows.push([50 + at, at % 7, value()], [at, 45 + at, value()]);
  return rows;
}

/** The same rows with times in seconds, over 60 days. Many share a day. */
export function timedRatings() {
  const random = seeded(4);
  return sparseRatings().map((row) => [...row, 1.3e9 + 86_400 * Math.floor(60 * random())]);
}
