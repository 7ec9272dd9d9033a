// What the data suggests that a search is asked, in every face.
import type { DatasetRecord } from '../../../common/dataset.ts';
import type { RunRecord } from '../../../common/run.ts';
import { taskOf } from '../recommenders.ts';
import type { Settings } from '../search-space.ts';
import { listParameters } from '../split/parameters.ts';
import { searchOf } from './results.ts';
import { BEST, type Goal } from './spec.ts';

/** With this share of repeats, what users come back to is much of what there is to recommend. */
const MANY_REPEATS = 0.2;

/** The goal of a model, such as the one that the data suits. */
export function goalFor(model: { analysis: string }): Goal {
  return taskOf(model) === 'rating' ? 'ratings' : 'lists';
}

/** A parameter of lists, or the name of a model, says as much as the goal does. */
export function impliedGoal(given: Settings & { goal?: Goal; models?: string[] }): Goal | undefined {
  if (given.goal) return given.goal;
  if (Object.keys(listParameters).some((name) => given[name] !== undefined)) return 'lists';
  return given.models?.[0] === undefined ? undefined : goalFor({ analysis: given.models[0] });
}

/** The share of the rows whose user already had the item. */
export function repeatShare({ rows, summary }: DatasetRecord): number {
  return 'ratings' in summary && rows > 0 ? 1 - summary.ratings / rows : 0;
}

/** Without times no repeat can be held out, so none would count. */
export function suggestsSeen(dataset: DatasetRecord): boolean {
  return dataset.hasTime && repeatShare(dataset) >= MANY_REPEATS;
}

/** Whether it is a search that was cut short, and that no other has gone on from. */
export function canGoOn(run: RunRecord, runs: readonly RunRecord[]): boolean {
  const isCutShort = run.analysis === BEST && (searchOf(run)?.end ?? 'settled') !== 'settled';
  return isCutShort && !runs.some(({ parameters }) => parameters.goOnFrom === run.id);
}

/** The last of the searches that went on, one from another, from this one. It is the run itself if none did. */
export function latestOfSearch(runs: readonly RunRecord[]): (run: RunRecord) => RunRecord {
  const next = new Map(runs.map((run) => [run.parameters.goOnFrom, run]));
  return (run) => {
    // A project's file may have been written by anyone, so a ring must end too.
    for (let left = next.size; left > 0 && next.has(run.id); left--) run = next.get(run.id)!;
    return run;
  };
}

/** The search that goes on from it, with the same budget again. */
export function goingOn({
  id,
  datasetId,
  parameters,
}: RunRecord): Pick<RunRecord, 'datasetId' | 'analysis' | 'parameters'> {
  return { datasetId, analysis: BEST, parameters: { ...parameters, goOnFrom: id } };
}
