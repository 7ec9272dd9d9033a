// Which two columns are the user and the item, or the source and the target. Names and positions propose, and
// the ids have to bear them out.
import type { DatasetKind } from '../../../../common/dataset.ts';
import { nameRank, nounsOf, twinColumns, type Meaning } from '../column-names.ts';
import {
  determines,
  distinctPairs,
  isScale,
  isUnique,
  kinshipOf,
  mayHoldIds,
  type ColumnProfile,
} from './profile.ts';

/** Fewer rows than this may all differ, or have few values, by chance. */
const ROWS_TO_TELL = 20;
/** Ends are looked for among this many columns of ids. */
export const ID_COLUMNS = 8;

type Column = ColumnProfile;
type Pair = [Column, Column];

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

/** Whether it looks more like ids than like ratings, times or a few classes. */
export function isIdLike(column: Column): boolean {
  const isClasses = column.rows >= ROWS_TO_TELL && column.distinct <= 5;
  return (column.content === 'words' || column.content === 'integers') && !isScale(column) && !isClasses;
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

/** Pairs of columns with twin names, and then those that share their ids. */
function relatedPairs(columns: Column[]): { twins: Pair[]; kin: Pair[] } {
  const ids = columns.filter(mayHoldIds);
  const twins = twinColumns(ids.map(({ name }) => name)).map(({ from, to }): Pair => [ids[from]!, ids[to]!]);
  const first = ids.filter((column, at) => at < 2 || isIdLike(column)).slice(0, ID_COLUMNS);
  const kin = first
    .flatMap((a, at) => first.slice(at + 1).map((b): Pair => [a, b]))
    .filter(([a, b]) => kinshipOf(a, b).verdict === 'same');
  return { twins, kin };
}

/** The ends of a graph, where two columns are related. */
function endsOfEdges(columns: Column[], kind: DatasetKind | undefined): Ends | undefined {
  const { twins, kin } = relatedPairs(columns);
  const [a, b, c] = columns;
  // The numbered vertices of `1 pp 2` prove little, but one word between them in every row does.
  if (kind === 'graph' && c && b!.content === 'words' && b!.distinct === 1 && kinshipOf(a!, c).overlap >= 0.5)
    kin.push([a!, c]);
  const [pair, ...others] = [...twins, ...kin];
  if (!pair) return undefined;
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

/** What speaks against a column as an end, given the later ones that could take its place. */
function objectionTo(column: Column, partner: Column | undefined, spares: Column[]): string | undefined {
  const [spare] = spares;
  if (!spare) return undefined;
  if (column.content === 'dates') return 'holds dates';
  if (column.content === 'fractions' && column.numbers.every((number) => Math.abs(number) < 1000))
    return 'holds fractions';
  if (column.content === 'moments' && (spare.content === 'words' || partner?.content === 'fractions'))
    if (column.distinct > column.rows / 2) return 'looks like times';
  if (isNamed(column, 'measure')) return 'is named as a measure';
  const rival = spares.find(isIdLike);
  if (!rival) return undefined;
  const tells = column.rows >= ROWS_TO_TELL;
  const leavesValue = spares.some(
    (other) => other !== rival && other.numbers.length > 0 && other.content !== 'moments',
  );
  if (
    column.countsRows &&
    rival === spare &&
    (tells || (leavesValue && (column.example === '0' || rival.content === 'words')))
  )
    return 'counts the rows';
  if (!tells) return undefined;
  // Where each row is of the same few users, all the items may differ.
  if (isUnique(column) && !isUnique(rival) && (partner?.distinct ?? 0) > 5) return 'differs in every row';
  // Few users, or few items, still make a different pair in each row.
  const fitsWorse = partner && distinctPairs(partner, column) < 0.9 * distinctPairs(partner, rival);
  if (!isIdLike(column) && column.content !== 'moments' && fitsWorse && rival.distinct > 4 * column.distinct)
    return `has only ${column.distinct} different values`;
  return partner && !isUnique(column) && partner.position < column.position && determines(partner, column)
    ? 'only describes the other end'
    : undefined;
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
  const open = spare.filter((column) => spare.length <= needed || !isRowId(column));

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
