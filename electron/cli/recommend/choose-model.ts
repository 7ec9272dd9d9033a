import { Option } from 'commander';
import { InputError } from '../../common/errors.ts';
import { hasModel } from '../../analyses/recommenders/questions/answers.ts';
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

export function chooseModel(session: CliSession, file: string): RunRecord {
  const { run: name, dataset: datasetName } = session.flags;
  if (typeof name === 'string') return session.runNamed(name);
  const dataset = typeof datasetName === 'string' ? session.datasetNamed(datasetName) : undefined;
  const run = session.available.runs.findLast(
    (one) => hasModel(one) && one.datasetId === (dataset?.id ?? one.datasetId),
  );
  if (run) return run;
  throw new InputError(
    `${file} has no trained model${dataset ? ` of "${dataset.name}"` : ''}. Train one with: weft als DATA --project ${file}`,
  );
}
