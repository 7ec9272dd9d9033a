/** A made-up table that is big enough for a long training run to be caught in the middle. */
export function manyRatings() {
  const rows = Array.from(
    { length: 20_000 },
    (_, at) => `u${at % 499},i${(at * at) % 1009},${1 + ((at * 7) % 11) / 2.5}`,
  );
  return ['user,item,rating', ...rows].join('\n');
}
