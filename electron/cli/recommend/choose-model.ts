import { Option } from 'commander';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import type { CliSession } from '../session.ts';

export function modelOptions(): Option[] {
  return [
    new Option('--run <name>', 'The run whose model to use (default: the latest that has one)').conflicts(
      'dataset',
    ),
    new Option('--dataset <name>', 'Use the latest model of this dataset'),
  ];
}

export async function chooseModel(session: CliSession, file: string): Promise<RunRecord> {
  const { run: name, dataset: datasetName } = session.flags;
  if (typeof name === 'string') return session.runNamed(name);
  const dataset = typeof datasetName === 'string' ? await session.datasetNamed(datasetName) : undefined;
  const id = await session.api.model.latest({ datasetId: dataset?.id });
  if (id) return session.runNamed(id);
  throw new InputError(
    `${file} has no trained model${dataset ? ` of "${dataset.name}"` : ''}. Train one with: weft als DATA --project ${file}`,
  );
}
