/** What the cells say of a layout. `maybe` is one that fits them no better than rows do. */
export type Support = 'yes' | 'maybe' | 'no';

export function share<T>(all: T[], test: (one: T) => boolean): number {
  return all.filter(test).length / (all.length || 1);
}
