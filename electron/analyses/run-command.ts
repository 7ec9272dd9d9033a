import { flagWords, shellQuote } from '../common/command-line.ts';
import { spellBytes } from '../common/memory/parse-bytes.ts';
import { fieldsOf, fieldsThatApply } from '../common/parameters/fields.ts';
import type { ProjectContents } from '../common/project/manifest.ts';
import type { RunRecord } from '../common/run.ts';
import { specNamed, specOf } from './specs.ts';

/** The command that repeats a run. `projectFile` is the saved project that holds its dataset. */
export function runCommand(run: RunRecord, { datasets, runs }: ProjectContents, projectFile: string): string {
  const nameOf = (id: unknown): unknown =>
    [...datasets, ...runs].find((record) => record.id === id)?.name ?? id;
  const spec = specNamed(run.analysis);
  const variant = spec.variantOf && specOf({ analysis: spec.variantOf.command }) && spec.variantOf;
  const file = projectFile.startsWith('-') ? `./${projectFile}` : projectFile;
  const words = variant ? ['weft', variant.command, file, variant.flag] : ['weft', run.analysis, file];
  words.push(...flagWords('dataset', nameOf(run.datasetId)));
  const dataset = datasets.find(({ id }) => id === run.datasetId);
  // What the data decides is always spelt out, since a dataset's direction can be corrected after the run.
  const fromData = (dataset && spec.defaultsFor?.(dataset, {})) ?? {};
  for (const field of fieldsThatApply(fieldsOf(spec), run.parameters)) {
    const value = field.name in run.parameters ? run.parameters[field.name] : field.default;
    const isUsual = !(field.name in fromData) && JSON.stringify(value) === JSON.stringify(field.default);
    if (value === undefined || isUsual) continue;
    words.push(
      ...flagWords(
        field.name,
        field.refersTo === 'dataset' || field.refersTo === 'run' ? nameOf(value) : value,
      ),
    );
  }
  const { backend, threads, gpu, devices = gpu, memoryLimit } = run.requested;
  if (backend !== 'auto') words.push(...flagWords('backend', backend));
  if (threads !== undefined) words.push(...flagWords('threads', threads));
  if (devices !== undefined) words.push(...flagWords('devices', devices));
  if (memoryLimit !== undefined) words.push(...flagWords('memoryLimit', spellBytes(memoryLimit)));
  return words.map(shellQuote).join(' ');
}
