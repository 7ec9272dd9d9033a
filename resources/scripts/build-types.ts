// Writes the library's declarations to out/types. It checks nothing, and reads only what the public types refer to.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { root } from './tools.ts';

const [sources, output] = [path.join(root, 'electron'), path.join(root, 'out', 'types')];
const { config } = ts.readConfigFile(path.join(root, 'tsconfig.base.json'), ts.sys.readFile);
const options: ts.CompilerOptions = {
  ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
  lib: ['lib.es2023.d.ts'],
  types: [],
  noEmit: false,
  noCheck: true,
  incremental: false,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: sources,
  outDir: output,
};

rmSync(output, { recursive: true, force: true });
const { diagnostics } = ts.createProgram([path.join(sources, 'library', 'types.ts')], options).emit();
// The entry imports the whole engine, but its signatures need none of it.
const entry = ts.transpileDeclaration(readFileSync(path.join(sources, 'library', 'index.ts'), 'utf8'), {});
writeFileSync(path.join(output, 'library', 'index.d.ts'), entry.outputText);
// The library draws nothing, so its users need not install ECharts for the charts that a spec's type mentions.
writeFileSync(path.join(output, 'common', 'charts', 'chart.d.ts'), 'export interface ChartSpec {}\n');

for (const { file, messageText } of [...diagnostics, ...(entry.diagnostics ?? [])]) {
  console.error(`${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
  process.exitCode = 1;
}
