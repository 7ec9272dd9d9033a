// Imports of types count. `import()` does not: that is how a spec names its run, which imports the spec.
export default {
  options: { tsPreCompilationDeps: true, includeOnly: '^(electron|renderer)/', exclude: { dynamic: true } },
  forbidden: [{ name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } }],
};
