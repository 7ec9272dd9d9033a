import { isNamed } from './named-ends.ts';
import {
  determines,
  distinctPairs,
  isIdLike,
  isScale,
  isUnique,
  ROWS_TO_TELL,
  type ColumnProfile as Column,
} from './profile.ts';

/** What speaks against a column as an end, given the later ones that could take its place. */
export function objectionTo(
  column: Column,
  partner: Column | undefined,
  spares: Column[],
): string | undefined {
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
  if (isScale(column) && partner?.content === 'words' && spare.content === 'words' && !leavesValue)
    return 'looks like ratings';
  const leadsPairs =
    partner &&
    column.position < partner.position &&
    rival.distinct > 1 &&
    !isUnique(rival) &&
    !isUnique(partner) &&
    distinctPairs(partner, rival) === column.rows;
  if (
    isUnique(column) &&
    leadsPairs &&
    (/id$/i.test(column.name) || (leavesValue && rival.content === 'words'))
  )
    return 'differs in every row';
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
