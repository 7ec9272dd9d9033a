import type { HitGroup } from './results.ts';

/** Test rows and their hits, by the training rows of their user or their item: 0, 1, 2 to 3, 4 to 7, and so on. */
export class HitGroups {
  readonly #groups: (HitGroup | undefined)[] = [];

  add(trainingRows: number, rows: number, hits: number): void {
    if (rows === 0) return;
    const group = (this.#groups[32 - Math.clz32(trainingRows)] ??= {
      least: trainingRows,
      most: trainingRows,
      rows: 0,
      found: 0,
    });
    group.least = Math.min(group.least, trainingRows);
    group.most = Math.max(group.most, trainingRows);
    group.rows += rows;
    group.found += hits;
  }

  /** The groups that have rows, each with the share of them that was found. */
  shares(): HitGroup[] {
    return this.#groups.flatMap((group) => (group ? { ...group, found: group.found / group.rows } : []));
  }
}
