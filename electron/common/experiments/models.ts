// Runs of different recommenders, side by side.
import { fieldsOf } from '../descriptors/fields.ts';
import { descriptorNamed } from '../descriptors/index.ts';
import { taskOf, type RecommenderTask } from '../recommenders/recommenders.ts';
import { leakWarning } from '../recommenders/warnings.ts';
import type { RunRecord } from '../run.ts';
import { parametersOf, rankRuns } from './comparison.ts';

/** Each changes which rows are tested on, or what a test figure means. */
const TEST_PARAMETERS = ['testDataset', 'split', 'testFraction', 'folds', 'fold', 'merge', 'top', 'seed'];
/** These only cut the test rows out of the dataset. */
const CUT_PARAMETERS = ['split', 'seed'];

/** The runs of each task that more than one kind of model was tried on. */
export function rivalModels(runs: RunRecord[]): [RecommenderTask, RunRecord[]][] {
  return (['rating', 'ranking'] as const)
    .map((task): [RecommenderTask, RunRecord[]] => [task, runs.filter((run) => taskOf(run) === task)])
    .filter(([, rivals]) => new Set(rivals.map(({ analysis }) => analysis)).size > 1);
}

/** For each kind of model, its best run on validation, or else its latest that has figures. */
export function champions(runs: RunRecord[]): RunRecord[] {
  return [...new Set(runs.map(({ analysis }) => analysis))].flatMap((name) => {
    const own = runs.filter(({ analysis, history }) => analysis === name && history.length > 0);
    return rankRuns(descriptorNamed(name), own.reverse()).slice(0, 1);
  });
}

/** Why these runs' test figures cannot be set against each other, if they cannot. */
export function testCaveat(runs: RunRecord[]): string | undefined {
  const leak = runs.map(leakWarning).find((warning) => warning !== undefined);
  if (leak || runs.length === 0) return leak;
  const valueOf = (run: RunRecord, name: string): unknown => {
    const parameters = parametersOf(descriptorNamed(run.analysis), run);
    return parameters.get('testDataset') && CUT_PARAMETERS.includes(name) ? undefined : parameters.get(name);
  };
  const unlike = fieldsOf(descriptorNamed(runs[0]!.analysis))
    .filter(
      ({ name }) => TEST_PARAMETERS.includes(name) && new Set(runs.map((run) => valueOf(run, name))).size > 1,
    )
    .map(({ title }) => `“${title}”`);
  return unlike.length > 0
    ? `These runs differ in ${unlike.join(' and ')}, so they were not all tested alike.`
    : undefined;
}
