// Runs of different recommenders, side by side.
import { fieldsOf } from '../../common/parameters/fields.ts';
import { specNamed, specOf } from '../specs.ts';
import { taskOf, traitsOf } from './recommenders.ts';
import { leakWarning } from './evaluate/warnings.ts';
import type { RunRecord } from '../../common/run.ts';
import { parametersOf, rankRuns } from '../experiments/comparison.ts';
import { holdOutParameters } from './split/parameters.ts';
import type { RecommenderTask } from './traits.ts';

/** Each changes which rows are tested on, or what a test figure means. */
const TEST_PARAMETERS = holdOutParameters.filter((name) => name !== 'validationFraction');
/** These only cut the test rows out of the dataset. */
const CUT_PARAMETERS = ['split', 'seed'];

/** A blend, or the winner of a search, is a kind of model by itself. */
export function kindOf(run: RunRecord): string {
  return specOf(run)?.forRun ? run.id : run.analysis;
}

/** The runs of each task that more than one kind of model was tried on. A sweep's retrained winner stands for the sweep. */
export function rivalModels(runs: RunRecord[]): [RecommenderTask, RunRecord[]][] {
  const retrained = new Set(runs.flatMap(({ retrains }) => retrains ?? []));
  const settled = new Set(runs.filter(({ id }) => retrained.has(id)).map(({ sweep }) => sweep?.id));
  const entrants = runs.filter(({ sweep }) => !sweep || !settled.has(sweep.id));
  return (['rating', 'ranking'] as const)
    .map((task): [RecommenderTask, RunRecord[]] => [task, entrants.filter((run) => taskOf(run) === task)])
    .filter(([, rivals]) => new Set(rivals.map(kindOf)).size > 1);
}

/** Outside lists that were scored on another dataset, and may be of these runs' own split as it was exported. */
export function guestsOf(runs: RunRecord[], all: readonly RunRecord[]): RunRecord[] {
  return all.filter(
    (guest) =>
      traitsOf(guest).isOutside &&
      guest.result &&
      runs.some(
        (run) =>
          run.datasetId !== guest.datasetId &&
          ['testRows', 'testUsers'].every((count) => run.result?.[count] === guest.result![count]),
      ),
  );
}

/** For each kind of model, its latest winner of a sweep, or its best run on validation, or its latest that has figures. */
export function champions(runs: RunRecord[]): RunRecord[] {
  return [...new Set(runs.map(kindOf))].flatMap((kind) => {
    const own = runs
      .filter((run) => kindOf(run) === kind && (run.result ?? run.history.length > 0))
      .reverse();
    return (
      own.find(({ retrains }) => retrains) ??
      (own.length > 1 ? rankRuns(specOf(own[0]!)!, own) : own).slice(0, 1)
    );
  });
}

function hasSeenFewerRows(run: RunRecord): boolean {
  return Number(run.result?.validationRows) > 0 && !traitsOf(run).readsValidation;
}

/** The titles, in quotes, of the parameters by which these runs were tested differently. */
export function unlikeTests(runs: RunRecord[]): string[] {
  const valueOf = (run: RunRecord, name: string): unknown => {
    const parameters = parametersOf(specNamed(run.analysis), run);
    return parameters.get('testDataset') && CUT_PARAMETERS.includes(name) ? undefined : parameters.get(name);
  };
  const unlike = fieldsOf(specNamed(runs[0]!.analysis)).filter(
    ({ name }) => TEST_PARAMETERS.includes(name) && new Set(runs.map((run) => valueOf(run, name))).size > 1,
  );
  // Another kind of split has other parameters, and naming those would add nothing.
  return unlike
    .filter(({ onlyWhen = {} }) => !unlike.some(({ name }) => name in onlyWhen))
    .map(({ title }) => `“${title}”`);
}

/** Why these runs' test figures cannot be set against each other, if they cannot. */
export function testCaveat(runs: RunRecord[]): string | undefined {
  const leak = runs.map(leakWarning).find((warning) => warning !== undefined);
  if (leak || runs.length === 0) return leak;
  const unlike = unlikeTests(runs);
  if (unlike.length > 0)
    return `These runs differ in ${unlike.join(' and ')}, so they were not all tested alike.`;
  const short = runs.find(hasSeenFewerRows);
  return (
    short &&
    `${short.name} never saw its validation rows, so it had less to learn from. Run it with no validation share to compare it.`
  );
}
