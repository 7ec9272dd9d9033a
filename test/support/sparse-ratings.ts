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
