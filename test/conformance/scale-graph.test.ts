import assert from 'node:assert/strict';
import { afterAll, it } from 'vitest';
import { describeOnBackends } from '../support/backends.ts';
import { readColumns, untidyGraph } from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { leastLimit, runWith } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

const questions = [
  ['pagerank', { from: ['0', '5', '999'], separately: true, damping: 0.3 }],
  ['propagate', { holdOut: 0.2 }],
  ['measures', {}],
];

describeOnBackends('graph analysis within a memory limit', (backend) => {
  const sandbox = new Sandbox({ backend });
  afterAll(() => sandbox.close());

  // WebGPU leaves PageRank to the CPU.
  for (const question of questions.filter(([name]) => backend !== 'webgpu' || name !== 'pagerank')) {
    it(`gives the same ${question[0]} in the least memory that it asks for`, async () => {
      const { edges, vertices } = untidyGraph(seeded(1), 3000, backend === 'webgpu' ? 3000 : 40_000);
      const graph = sandbox.addGraph(edges, {
        vertices,
        labels: vertices.map((vertex) => 'ABC'[vertex % 3]),
      });
      const columnsOf = async (more) => {
        const run = await runWith(sandbox, more, graph, ...question);
        assert.equal(run.backend.estimate.outOfCore, backend !== 'webgpu' && 'memoryLimit' in more);
        return Object.entries(await readColumns(sandbox, graph, run));
      };
      const whole = await columnsOf({});
      const limited = await columnsOf({ memoryLimit: await leastLimit(sandbox, {}, graph, ...question) });
      whole.forEach(([title, values], at) =>
        values.forEach((value, vertex) => {
          const other = limited[at][1][vertex];
          assert.ok(
            value === other || Math.abs(value - other) < 1e-6,
            `${title} of ${vertex}: ${other}, not ${value}`,
          );
        }),
      );
    });
  }
});
