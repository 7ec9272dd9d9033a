// A rule whose paths match nothing would pass for ever, so each is shown a small tree that breaks it.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cruise } from 'dependency-cruiser';
import { expect, it, onTestFinished } from 'vitest';
import cycles from '../../.dependency-cruiser.cycles.js';
import directions from '../../.dependency-cruiser.js';

const statements = {
  value: (name) => `import { a } from '${name}';`,
  type: (name) => `import type { A } from '${name}';`,
  moved: (name) => `import '${name}.gone';`,
  lazy: (name) => `void import('${name}');`,
};

/** Each import is `[from, kind, to]`. A `to` with no folder is a package. */
async function rulesBrokenBy(imports) {
  const baseDir = mkdtempSync(path.join(tmpdir(), 'weft-rules-'));
  onTestFinished(() => rmSync(baseDir, { recursive: true }));
  const append = (file, text) => {
    mkdirSync(path.join(baseDir, path.dirname(file)), { recursive: true });
    writeFileSync(path.join(baseDir, file), text, { flag: 'a' });
  };
  for (const [from, kind, to] of imports) {
    const isFile = to.includes('/');
    if (isFile) append(to, '');
    const code = statements[kind](isFile ? `./${path.posix.relative(path.dirname(from), to)}` : to);
    append(from, from.endsWith('.vue') ? `<script setup lang="ts">${code}</script>` : code);
  }
  const broken = [];
  for (const { options, forbidden } of [directions, cycles]) {
    const { output } = await cruise(['.'], { ...options, baseDir, validate: true, ruleSet: { forbidden } });
    broken.push(...output.summary.violations.map(({ rule }) => rule.name));
  }
  return broken;
}

const [RUN, SPEC] = ['run', 'spec'].map((name) => `electron/analyses/graph/x/${name}.ts`);
const API = 'electron/engine/api/api.ts';

it.each([
  ['layers-point-one-way', ['electron/common/a.ts', 'type', SPEC]],
  ['layers-point-one-way', [SPEC, 'lazy', API]],
  ['layers-point-one-way', ['renderer/A.vue', 'type', 'electron/cli/a.ts']],
  ['engine-parts-point-one-way', ['electron/engine/runs/a.ts', 'type', API]],
  ['engine-parts-point-one-way', ['electron/engine/import/a.ts', 'value', 'electron/engine/datasets/a.ts']],
  ['command-and-library-use-the-api', ['electron/cli/a.ts', 'value', 'electron/engine/runs/a.ts']],
  ['command-and-library-use-the-api', ['electron/library/a.ts', 'type', 'electron/engine/runs/a.ts']],
  ['faces-do-not-go-round-the-api', ['electron/main/a.ts', 'value', 'electron/engine/api/engine.ts']],
  ['renderer-takes-only-types-from-the-engine', ['renderer/A.vue', 'value', API]],
  ['only-a-run-imports-a-run', ['renderer/A.vue', 'value', RUN]],
  ['only-a-run-imports-a-run', [SPEC, 'value', RUN]],
  ['only-analyses-load-a-run', ['renderer/a.ts', 'lazy', RUN]],
  ['runs-without-node', [SPEC, 'value', 'node:fs']],
  ['only-main-and-preload-use-electron', [API, 'value', 'electron']],
  ['only-main-and-preload-use-electron', ['electron/main/desk/a.ts', 'value', 'electron']],
  ['imports-exist', ['test/bench/a.ts', 'moved', SPEC]],
  ['no-cycles', ['renderer/A.vue', 'value', 'renderer/b.ts'], ['renderer/b.ts', 'type', 'renderer/A.vue']],
])('%s refuses %j', async (rule, ...imports) => {
  expect(await rulesBrokenBy(imports)).toEqual([rule]);
});

it('lets a spec load its run, and the window have specs and the API’s types', async () => {
  const imports = [
    [SPEC, 'lazy', RUN],
    [RUN, 'value', SPEC],
    [API, 'value', SPEC],
    ['renderer/a.ts', 'value', SPEC],
    ['renderer/a.ts', 'type', API],
    ['electron/cli/a.ts', 'value', API],
    ['electron/main/a.ts', 'value', 'electron'],
  ];
  expect(await rulesBrokenBy(imports)).toEqual([]);
});
