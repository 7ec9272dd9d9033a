// How the job guesses a text location's layout. That part is plain Python, so no Spark is started.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { packageRoot } from '../../../electron/system/package-root.ts';
import { locationTask } from '../../../electron/engine/runs/spark/job.ts';
import { findProgram, isProgram } from '../../../electron/engine/runs/spark/program.ts';

const GUESS =
  'import json, sys, weft_layout; print(json.dumps(weft_layout.guess_layout(*json.load(sys.stdin))))';

const { file: spark } = findProgram({ conf: [] });
const python = [...(spark ? [path.dirname(spark)] : []), ...process.env.PATH.split(path.delimiter)]
  .map((folder) => path.join(folder, 'python3'))
  .find(isProgram);

describe.skipIf(!python)("a text location's layout", () => {
  it.each([
    ['1, 2\n2, 3', ',', 2, null],
    ['1 2\n2\t3\n1\t3', '\t', 2, null],
    ['  1   2\n 10  11', ' ', 2, null],
    ["1 2 {'a': 1, 'b': 2}\n2 3 {'a': 1, 'b': 2}", ' ', 6, null],
    ['"a, b";c\n"a, b";d', ';', 2, null],
    ['v1 v2\nv2 v3', ' ', 2, null],
    ['user1,user2\nuser3,user4', ',', 2, null],
    ['ann,bob\nbob,7', ',', 2, null],
    ['node1::node2\n1::2', '::', 2, ['node1', 'node2']],
    ['v1,v2\nann,bob\nv1,v2\nbob,cy', ',', 2, ['v1', 'v2']],
    ['from, "to"\nback, to', ',', 2, ['from', 'to']],
    ['source;target\nLee, Ann;Ray, Bob\nRay, Bob;Fox, Cy', ';', 2, ['source', 'target']],
    ['My graph\nsource id,target id\nAnn Lee,Bob Ray', ',', 2, ['source id', 'target id']],
    ['left|right\n1|2', '|', 2, ['left', 'right']],
    ['My graph\nsource,target\n1,2', ',', 2, ['source', 'target']],
    ['sep=;\nsource;target\n1;2', ';', 2, ['source', 'target']],
  ])('is guessed from %j', (text, separator, width, names) => {
    const lines = text.split('\n');
    const { location, roles } = locationTask({ kind: 'graph', location: { url: 'file:///edges' } });
    const printed = execFileSync(python, ['-B', '-c', GUESS], {
      cwd: path.join(packageRoot, 'resources', 'spark'),
      input: JSON.stringify([lines, location, roles]),
      encoding: 'utf8',
    });
    const heading = names ? lines.slice(0, lines.findIndex((line) => line.includes(names[0])) + 1) : [];
    expect(JSON.parse(printed)).toEqual([separator, width, names, heading]);
  });
});
