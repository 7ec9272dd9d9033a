import { readFileSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { weft, weftResult } from '../../support/cli.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
let graph;

// A triangle with a tail.
beforeEach(() => {
  writeFileSync((graph = at('graph.lg')), 't # 1\nv 0 X\nv 1 X\nv 2 X\nv 3 Y\ne 0 1\ne 1 2\ne 2 0\ne 2 3\n');
});

describe('the pattern commands', () => {
  it('count a pattern from a file, with a list and counts for each vertex', async () => {
    writeFileSync(at('query.lg'), 't # 1\nv 0 Y\nv 1 X\nv 2 X\ne 0 1\ne 1 2\n');
    const flags = ['--pattern', at('query.lg'), '--list', 5, '--participation', '--top', 1];
    const result = await weftResult('match', graph, ...flags);
    expect(result).toMatchObject({ subgraphs: '2', embeddings: '2', more: false, participants: 4 });
    expect(result.participation).toEqual([{ id: '2', count: '2' }]);
    expect(result.matches.map(String).sort()).toEqual(['3,2,0', '3,2,1']);
  });

  it('write matches without counting them, and give notice of an unknown label', async () => {
    const { stdout, stderr } = await weft(
      'matches',
      graph,
      '--pattern',
      'p:Y-q, p!-[z]-q',
      '--out',
      at('out.csv'),
    );
    expect([stdout, stderr]).toEqual([
      expect.stringContaining('Wrote 1 match to'),
      expect.stringContaining('no edge labels'),
    ]);
    expect(readFileSync(at('out.csv'), 'utf8').trim().split(/\r?\n/)).toEqual(['p,q', '3,2']);
  });

  it('print frequent patterns in the text form', async () => {
    const { stdout } = await weft('frequent', graph, '--support', 3, '--max-edges', 3);
    expect(stdout).toMatch(/a:X-b:X, a-c:X, b-c +3 +3 +3/);
  });

  it.each([
    [['--pattern', 'a-b, c-d'], 'no path joins c to a (at character 6):\n  a-b, c-d\n       ^'],
    [['--pattern', 'queries/none.graph'], 'there is no file queries/none.graph'],
    [['--pattern', 'triangle', '--top', 3], '--top applies only with --participation'],
    [['--pattern', 'triangle', '--out', 'matches.doc'], '.csv or .parquet'],
  ])('refuse %j before reading any data', async (flags, message) => {
    const { status, stderr } = await weft('match', at('missing.txt'), ...flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
