// A sweep's runs all lack their validation rows. Its winner is trained again with them, to be tested like any other run.
import { specNamed } from '../specs.ts';
import { traitsOf } from '../recommenders/recommenders.ts';
import { isActive, type RunRecord } from '../../common/run.ts';
import { bestSetting, settingsOf, type Setting } from './comparison.ts';

/** The same run with no validation part, for as many iterations or epochs as its model had. */
export function withoutValidation(run: RunRecord): RunRecord['parameters'] {
  const { round } = traitsOf(run);
  return {
    ...run.parameters,
    ...(run.parameters.testDataset !== undefined && { split: 'random' }),
    validationFraction: 0,
    ...('earlyStopping' in run.parameters && { earlyStopping: false }),
    ...(round && { [`${round}s`]: run.result!.keptIteration }),
  };
}

/** The runs of the winner of this run's sweep that are still to be retrained. None while the sweep has more to do. */
export function dueForRetraining({ sweep, analysis }: RunRecord, runs: readonly RunRecord[]): RunRecord[] {
  const swept = sweep ? runs.filter((run) => run.sweep?.id === sweep.id) : [];
  if (swept.length === 0 || swept.some((run) => isActive(run) || run.status === 'interrupted')) return [];
  const descriptor = specNamed(analysis);
  const settings = settingsOf(descriptor, swept);
  const isTuned = settings.length > 1 || swept.some(({ status }) => status !== 'done');
  const winner = (isTuned && bestSetting(descriptor, settings)?.setting) || [];
  return winner.filter(({ id }) => !runs.some(({ retrains }) => retrains === id));
}

/** The finished runs that retrain a setting, once there is one for each of its own. */
export function retrainedOf(setting: Setting, runs: readonly RunRecord[]): Setting | undefined {
  const found = setting.flatMap(
    ({ id }) => runs.find((run) => run.retrains === id && run.status === 'done') ?? [],
  );
  return found.length === setting.length ? found : undefined;
}
