import path from 'node:path';
import { InputError } from '../../common/errors.ts';
import type { AttributeEdits } from '../../common/import/options.ts';
import type { Monitor } from '../../common/progress.ts';
import type { EditOutcome } from '../../common/rpc/attributes.ts';
import type { Engine } from '../api/engine.ts';
import { datasetIn } from '../project/contents.ts';

/** Edits number their files in turn, so each waits for the one before. */
const lastEdits = new WeakMap<Engine, Promise<unknown>>();

async function edit(
  engine: Engine,
  datasetId: string,
  edits: AttributeEdits,
  monitor: Monitor,
): Promise<EditOutcome> {
  const { project } = engine;
  const before = datasetIn(project.contents, datasetId);
  const outcome = await engine.perform(
    'files',
    'attributes.add',
    { project: project.snapshot(), datasetId, edits },
    monitor,
  );
  if ('question' in outcome) return outcome;
  const now = datasetIn(project.contents, datasetId);
  if (now.attributes !== before.attributes || now.nameAttributes !== before.nameAttributes)
    throw new InputError(`The attributes of ${now.name} were changed meanwhile. Try again.`);
  const files = edits.sideTables?.map(({ file }) => `"${path.basename(file)}"`).join(' and ');
  const label = files
    ? `Add ${files}`
    : `Change the ${(edits.namesFrom ?? edits.showIds) ? 'names' : 'attributes'} of "${now.name}"`;
  project.editDataset(datasetId, outcome.changes, { label }, outcome.results);
  return { report: outcome.report };
}

/** Adds tables to a dataset of the open project, and chooses its names and categories, as one step to undo. */
export function editAttributes(
  engine: Engine,
  datasetId: string,
  edits: AttributeEdits,
  monitor: Monitor,
): Promise<EditOutcome> {
  const start = (): Promise<EditOutcome> => edit(engine, datasetId, edits, monitor);
  const outcome = (lastEdits.get(engine) ?? Promise.resolve()).then(start, start);
  lastEdits.set(engine, outcome);
  return outcome;
}
