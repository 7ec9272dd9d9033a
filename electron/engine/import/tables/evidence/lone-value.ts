/** The two lowest and the two highest different values of a column. */
export class Extremes {
  lowest = Infinity;
  nextLowest = Infinity;
  nextHighest = -Infinity;
  highest = -Infinity;

  add(values: ArrayLike<number>): void {
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      if (value < this.nextLowest && value !== this.lowest)
        [this.lowest, this.nextLowest] = [Math.min(value, this.lowest), Math.max(value, this.lowest)];
      if (value > this.nextHighest && value !== this.highest)
        [this.highest, this.nextHighest] = [Math.max(value, this.highest), Math.min(value, this.highest)];
    }
  }
}

/** A value such as −1 or 99 that lies off the scale of all the others, as one that means "not rated" does. */
export function loneValue({
  lowest,
  nextLowest,
  nextHighest,
  highest,
}: Extremes): { value: number; scale: [number, number] } | undefined {
  // −1 also stands beside 0 and 1 for a dislike.
  const isBelow =
    /^-(1|9+)$/.test(String(lowest)) && nextLowest > lowest / 5 && highest > 2 && highest <= 100;
  if (isBelow) return { value: lowest, scale: [nextLowest, highest] };
  const isAbove = /^99+$/.test(String(highest)) && Math.abs(nextHighest) <= highest / 5 && nextHighest <= 100;
  return isAbove ? { value: highest, scale: [lowest, nextHighest] } : undefined;
}
