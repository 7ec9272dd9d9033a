// Which folder may import which. Imports of types, and `import()`, count too.

/** Each folder may import itself and the ones named beside it. */
const layers = {
  'electron/common': [],
  'electron/analyses': ['common'],
  'electron/webgpu': ['common'],
  'electron/system': ['common'],
  'electron/engine': ['common', 'system', 'analyses', 'webgpu'],
  'electron/cli': ['common', 'system', 'analyses', 'engine'],
  'electron/library': ['common', 'system', 'analyses', 'engine'],
  'electron/main': ['common', 'system', 'analyses', 'engine'],
  'electron/preload': ['common'],
  renderer: ['common', 'analyses', 'webgpu', 'engine', 'main/desk'],
};

/** Each part of the engine may import the ones before it. */
const engineParts = ['devices', 'project', 'import', 'datasets', 'runs', 'export', 'api'];

const SOURCE = '^(electron|renderer)/';

const anyOf = (names) => `(${names.join('|')})`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
  forbidden: [
    // Tests and benchmarks have no type checker to notice that a file has moved.
    rule('imports-exist', {}, { couldNotResolve: true, path: '^\\.' }),
    ...Object.entries(layers).map(([folder, allowed]) =>
      rule(
        'layers-point-one-way',
        { path: `^${folder}/` },
        {
          path: '^(electron|renderer|resources|test)/',
          pathNot: `^${anyOf([folder, ...allowed.map((name) => `electron/${name}`)])}/`,
        },
      ),
    ),
    ...engineParts.map((part, at) =>
      rule(
        'engine-parts-point-one-way',
        { path: `^electron/engine/${part}/` },
        {
          path: '^electron/engine/[^/]+/',
          pathNot: `^electron/engine/${anyOf(engineParts.slice(0, at + 1))}/`,
        },
      ),
    ),
    rule(
      'command-and-library-use-the-api',
      { path: '^electron/(cli|library)/' },
      { path: '^electron/engine/', pathNot: '^electron/engine/api/' },
    ),
    rule(
      'faces-do-not-go-round-the-api',
      { path: '^electron/(cli|library|main)/' },
      { path: '^electron/engine/(api/engine\\.ts|api/workers/|project/project\\.ts)' },
    ),
    rule(
      'renderer-takes-only-types-from-the-engine',
      { path: '^renderer/' },
      { path: '^electron/(engine|main)/', dependencyTypesNot: ['type-only', 'type-import'] },
    ),
    // The window's bundle leaves out what a spec loads with `import()`, so these two keep it from every run.ts.
    rule(
      'only-a-run-imports-a-run',
      { path: SOURCE, pathNot: '^electron/(engine/|analyses/.*/run\\.ts$)' },
      { path: '^electron/analyses/.*/run\\.ts$', dependencyTypesNot: ['type-only', 'dynamic-import'] },
    ),
    rule(
      'only-analyses-load-a-run',
      { path: SOURCE, pathNot: '^electron/analyses/' },
      { path: '^electron/analyses/.*/run\\.ts$', dynamic: true },
    ),
    rule(
      'runs-without-node',
      { path: '^(electron/(common|analyses|webgpu|preload)|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    rule(
      'only-main-and-preload-use-electron',
      { path: SOURCE, pathNot: '^electron/(main/(?!desk/)|preload/)' },
      { path: '(^|node_modules/)electron(/index\\.js)?$' },
    ),
  ],
};
