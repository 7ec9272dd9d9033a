// What the header proposes for the two ends, before the ids are heard.
import type { DatasetKind } from '../../../../common/dataset.ts';
import { nameRank, type Meaning } from '../column-names.ts';
import { mayHoldIds, ROWS_TO_TELL, type ColumnProfile as Column } from './profile.ts';

export interface Ends {
  from?: Column;
  to?: Column;
  /** What the header or the ids say of the kind, if they do. */
  kind?: DatasetKind;
  /** What speaks against one of them. */
  doubt?: { side: 0 | 1; column: Column; objection: string };
}

export function isNamed({ name }: Column, meaning: Meaning): boolean {
  return nameRank(name, meaning) >= 0;
}

/** The column whose name best says one of the meanings, which are tried in order. */
export function named(columns: Column[], ...meanings: Meaning[]): Column | undefined {
  return meanings
    .flatMap((meaning) =>
      columns
        .filter((column) => isNamed(column, meaning))
        .toSorted((a, b) => nameRank(a.name, meaning) - nameRank(b.name, meaning)),
    )
    .at(0);
}

function kindByNames(columns: Column[]): DatasetKind | undefined {
  const has = (meaning: Meaning): boolean => named(columns, meaning) !== undefined;
  if (has('user') && has('item')) return 'ratings';
  if (has('target')) return 'graph';
  if (has('user') || has('item')) return 'ratings';
  return has('source') ? 'graph' : undefined;
}

/** The ends that the user gave or the header names. Either may be missing. */
export function namedEnds(all: Column[], given: Ends): Ends {
  // "target" is also what a classifier's column of 0 and 1 is called.
  const isFlag = ({ rows, numbers }: Column): boolean =>
    rows >= ROWS_TO_TELL && numbers.length > 0 && numbers.every((number) => number === 0 || number === 1);
  // After two columns of ids, "start" and "end" are those of a period.
  const isPeriod = ({ name, content }: Column, at: number): boolean =>
    /^(start|end)$/i.test(name) &&
    content !== 'words' &&
    (content === 'dates' ||
      all.slice(0, at).filter((other) => mayHoldIds(other) && !/^start$/i.test(other.name)).length >= 2);
  const columns = all.filter(
    (column, at) => !(isNamed(column, 'target') && isFlag(column)) && !isPeriod(column, at),
  );
  const kind = given.kind ?? kindByNames(columns);
  const isRatings = kind === 'ratings';
  const from =
    given.from ?? (isRatings ? named(columns, 'user', 'source') : named(columns, 'source', 'user'));
  const rest = columns.filter((column) => column !== from);
  const to = isRatings ? named(rest, 'item', 'target') : named(rest, 'target', 'item');
  // A letter says little unless the other end has a name too: `v` is the target of `u,v`, but not of `v,w`.
  return { kind, from, to: given.to ?? (isRatings || from || to?.name.length !== 1 ? to : undefined) };
}
