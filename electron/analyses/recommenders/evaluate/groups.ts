export interface Group {
  least: number;
  most: number;
  rows: number;
  sums: [number, number, number];
}

/** Sums kept apart for each of a few groups of test rows. */
export class Groups {
  readonly #groups: (Group | undefined)[] = [];

  /** `value` is what put the row in this group, and `first` to `third` are added to the group's sums. */
  add(position: number, value: number, first: number, second = 0, third = 0): void {
    const group = (this.#groups[position] ??= { least: value, most: value, rows: 0, sums: [0, 0, 0] });
    if (value < group.least) group.least = value;
    if (value > group.most) group.most = value;
    group.rows++;
    group.sums[0] += first;
    group.sums[1] += second;
    group.sums[2] += third;
  }

  /** Groups 0 training ratings, 1, 2 to 3, 4 to 7, and so on. */
  addByActivity(count: number, first: number, second?: number, third?: number): void {
    this.add(32 - Math.clz32(count), count, first, second, third);
  }

  /** The groups that have rows, with each sum divided by them. */
  means<Metrics>(name: (means: Group['sums']) => Metrics): (Omit<Group, 'sums'> & Metrics)[] {
    return this.#groups
      .filter((group) => group !== undefined)
      .map(({ sums, ...group }) => ({
        ...group,
        ...name(sums.map((sum) => sum / group.rows) as Group['sums']),
      }));
  }
}
