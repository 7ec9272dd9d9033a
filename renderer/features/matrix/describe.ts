import type { LongestLine, MatrixFacts } from '../../../electron/common/datasets/matrix-picture.ts';
import { formatFloat32 } from '../../../electron/common/datasets/profile.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { Stat } from '../../components/StatTiles.vue';

type Square = NonNullable<MatrixFacts['square']>;

function symmetryStat({ symmetry, mirrored }: Square): Stat {
  const label = 'Symmetric';
  if (symmetry === 'full') return { label, value: 'Yes', note: 'equal to its transpose' };
  if (symmetry === 'structure') return { label, value: 'In structure', note: 'some mirrored weights differ' };
  if (!mirrored) return { label, value: 'No', note: 'no edge is listed both ways' };
  // Never rounded up to all.
  return {
    label,
    value: 'No',
    note: `${Math.floor(1000 * mirrored) / 10 || '< 0.1'}% of arcs are mutual`,
  };
}

function diagonalStat({ diagonalEntries, diagonal }: Square, rows: number): Stat {
  const label = 'Diagonal';
  if (diagonalEntries === 0) return { label, value: 'Empty', note: 'no self-loops' };
  return {
    label,
    value: diagonalEntries === rows ? 'Full' : `${formatCount(diagonalEntries)} of ${formatCount(rows)}`,
    note: diagonal
      ? `${formatFloat32(diagonal.least)} to ${formatFloat32(diagonal.most)}; trace ${Number(diagonal.sum.toPrecision(7))}`
      : formatQuantity(diagonalEntries, 'self-loop'),
  };
}

export function matrixStats({
  rows,
  columns,
  entries,
  longestRow,
  longestColumn,
  square,
}: MatrixFacts): Stat[] {
  const line = (label: string, noun: string, longest: LongestLine | null): Stat[] =>
    longest
      ? [
          {
            label,
            value: formatCount(longest.length),
            note: /^\d+$/.test(longest.name) ? `${square ? 'vertex' : noun} ${longest.name}` : longest.name,
          },
        ]
      : [];
  return [
    {
      label: 'Entries',
      value: formatCount(entries),
      note: `in ${formatCount(rows)} × ${formatCount(columns)}`,
    },
    ...(square ? [symmetryStat(square), diagonalStat(square, rows)] : []),
    ...line('Longest row', 'user', longestRow),
    ...line('Longest column', 'item', longestColumn),
  ];
}
