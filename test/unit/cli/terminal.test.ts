import { expect, it } from 'vitest';
import { formatGrid } from '../../../electron/cli/terminal.ts';
import { meterProcessorTime } from '../../support/processor-time.ts';

it('aligns columns by the width that a terminal gives their text', () => {
  const rows = [
    ['Item', 'Score', 'Note'],
    ['七人の侍', '4.5', ''],
    ['Ame\u0301lie', '12.25', 'a\nb'],
  ];
  expect(formatGrid(rows, [false, true]).split('\n')).toEqual([
    'Item      Score  Note',
    '七人の侍    4.5',
    'Ame\u0301lie    12.25  a\\u000ab',
  ]);
});

it('lays out the longest list that a command prints, in seconds', () => {
  const assertWorkWithin = meterProcessorTime(1);
  const lines = formatGrid(Array.from({ length: 100_000 }, (_, at) => [String(at), 'b'])).split('\n');
  expect([lines.length, lines[0], lines.at(-1)]).toEqual([100_000, '0      b', '99999  b']);
  assertWorkWithin(20);
});
