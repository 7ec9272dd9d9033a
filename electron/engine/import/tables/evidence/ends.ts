// Which two columns are the user and the item, or the source and the target. Names and positions propose, and
// the ids have to bear them out.
import type { DatasetKind } from '../../../../common/dataset.ts';
import { nounsOf, twinColumns } from '../column-names.ts';
import { isNamed, type Ends } from './named-ends.ts';
import { objectionTo } from './objections.ts';
import {
  isIdLike,
  isUnique,
  kinshipOf,
  mayHoldIds,
  ROWS_TO_TELL,
  type ColumnProfile as Column,
} from './profile.ts';

/** Ends are looked for among this many columns of ids. */
export const ID_COLUMNS = 8;

type Pair = [Column, Column];

/** Pairs of columns with twin names, and then those that share their ids. */
function relatedPairs(columns: Column[]): { twins: Pair[]; kin: Pair[] } {
  const ids = columns.filter(mayHoldIds);
  // After two columns of ids, twins such as age1 and age2 describe the ends.
  const twins = twinColumns(ids.map(({ name }) => name))
    .filter(
      ({ from }) => ids.slice(0, from).filter((column) => isIdLike(column) && !isUnique(column)).length < 2,
    )
    .map(({ from, to }): Pair => [ids[from]!, ids[to]!]);
  const first = ids.filter((column, at) => at < 2 || isIdLike(column)).slice(0, ID_COLUMNS);
  const kin = first
    .flatMap((a, at) => first.slice(at + 1).map((b): Pair => [a, b]))
    .filter(([a, b]) => kinshipOf(a, b).verdict === 'same');
  return { twins, kin };
}

/** A few small numbers cannot prove that `b` and `c` are vertices, but `a` and `b` may make a far stranger graph. */
function mayLeadEdges(a: Column, b: Column, c: Column): boolean {
  if (!isUnique(a) || a.rows < 3 || c.content !== 'integers' || 2 * c.distinct <= b.distinct) return false;
  const [first, next] = [kinshipOf(a, b), kinshipOf(b, c)];
  return next.overlap >= 0.6 && next.loops === 0 && (first.overlap === 0 || first.loops > 0);
}

/** The ends of a graph, where two columns are related. */
function endsOfEdges(columns: Column[], kind: DatasetKind | undefined): Ends | undefined {
  const { twins, kin } = relatedPairs(columns);
  const [a, b, c] = columns;
  // The numbered vertices of `1 pp 2` prove little, but one word between them in every row does.
  if (kind === 'graph' && c && b!.content === 'words' && b!.distinct === 1 && kinshipOf(a!, c).overlap >= 0.5)
    kin.push([a!, c]);
  const [pair, ...others] = [...twins, ...kin];
  if (!pair) {
    const objection = 'differs in every row, and the next two columns look more like the ends of edges';
    const isDoubtful = c && (kind === 'graph' || columns.length > 3) && mayLeadEdges(a!, b!, c);
    return isDoubtful
      ? { from: a, to: b, kind: 'graph', doubt: { side: 0, column: a!, objection } }
      : undefined;
  }
  const [from, to] = pair;
  const ends = { from, to, kind: 'graph' } as const;
  // Payments go between banks and between accounts. Two spellings of the same vertices are no such choice.
  const rival = others.find((other) =>
    other.every((column) => column.distinct > 1.5 * from.distinct && !pair.includes(column)),
  );
  if (rival)
    return {
      ...ends,
      doubt: {
        side: 0,
        column: from,
        objection: 'is one of several columns that share their ids with another',
      },
    };
  if (twins.length > 0 || (from === a && to === b)) return ends;
  const isRowId = a!.countsRows || (isUnique(a!) && a!.rows >= ROWS_TO_TELL);
  if (!isRowId && kinshipOf(a!, b!).overlap >= 0.3) return undefined;

  const isExplained = (column: Column): boolean =>
    !isIdLike(column) || isUnique(column) || (column.position > from.position && column.content === 'words');
  if (columns.slice(0, columns.indexOf(to)).every((column) => column === from || isExplained(column)))
    return ends;
  return {
    ...ends,
    from: a,
    to: b,
    doubt: { side: 0, column: a!, objection: 'shares no ids with the next, though later columns do' },
  };
}

/** `columns` are those that have no role yet, and `known` is what `namedEnds` found. */
export function weighEnds(columns: Column[], known: Ends, givenKind: DatasetKind | undefined): Ends {
  if (known.from && known.to) return known;
  const needed = known.from || known.to ? 1 : 2;
  const spare = columns.filter(({ content }) => content !== 'marks');
  const isRowId = (column: Column): boolean =>
    isUnique(column) &&
    (isNamed(column, 'key') ||
      (/id$/i.test(column.name) &&
        column.rows >= ROWS_TO_TELL &&
        spare.filter((other) => isIdLike(other) && /id$|num|no$/i.test(other.name) && !isUnique(other))
          .length >= needed));
  // What stands before a chosen first end is the row's id or its time, unless nothing after it could be the other.
  const after = spare.filter((column) => column.position > (known.from?.position ?? -1));
  const isPassed = (column: Column): boolean =>
    !after.includes(column) &&
    (!mayHoldIds(column) || (isUnique(column) && !column.name) || column.countsRows) &&
    after.some(mayHoldIds) &&
    (after.length > 1 || givenKind === 'graph' || isIdLike(after[0]!));
  const open = spare.filter((column) => spare.length <= needed || !(isRowId(column) || isPassed(column)));

  const end = known.from ?? known.to;
  if (givenKind !== 'ratings') {
    const isAlike = (other: Column): boolean => {
      const { verdict, overlap } = kinshipOf(end!, other);
      return (
        verdict === 'same' ||
        (overlap > 0 && nounsOf(other.name).some((noun) => nounsOf(end!.name).includes(noun)))
      );
    };
    const partner = end && open.filter(isIdLike).slice(0, ID_COLUMNS).find(isAlike);
    if (partner) return { kind: 'graph', from: known.from ?? partner, to: known.to ?? partner };
    const hasTwins = twinColumns(open.map(({ name }) => name)).length > 0;
    // Two columns leave no choice.
    const edges =
      (!end || (hasTwins && known.kind === 'ratings')) &&
      (open.length > 2 || hasTwins) &&
      endsOfEdges(open, givenKind);
    if (edges) return edges;
  }

  const [from, to] = known.from ? [known.from, open[0]] : [open[0], known.to ?? open[1]];
  const spares = open.slice(needed);
  const doubts = ([0, 1] as const).flatMap((side) => {
    const [column, partner] = side === 0 ? [from, to] : [to, from];
    const objection = column && column !== end && objectionTo(column, partner, spares);
    return objection ? { side, column, objection } : [];
  });
  return { kind: known.kind, from, to, doubt: doubts[0] };
}
