// Two runs on the same test rows, user by user. What makes a user hard for one model makes them hard for the other, so
// the paired difference is far surer than the two intervals suggest.
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import { headingOf } from '../../../common/project/result-tables.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Session } from '../../analysis.ts';
import { repeatsOf } from '../../experiments/comparison.ts';
import {
  intervalsOf,
  isError,
  pairedDifference,
  pickUsers,
  readFigures,
  type UserFigures,
  type UserMetric,
} from '../evaluate/user-figures.ts';
import { describeDifference, verdictOf } from '../evaluate/verdict.ts';
import { leakWarning } from '../evaluate/warnings.ts';
import { taskOf } from '../recommenders.ts';
import { unlikeTests } from '../rivals.ts';
import { countingTo } from '../small-matrix.ts';
import type { Comparison, Side, Standing } from './answers.ts';
import type { ComparisonRequest } from './request.ts';
import { idsOf, testChecksum, testKey } from './test-rows.ts';

type Pair<T> = [T, T];

function requireMeasured(run: RunRecord): void {
  if (!taskOf(run)) throw new InputError(`${run.name} is no recommender, so it has no users to pair.`);
  if (run.status !== 'done') throw new InputError(`${run.name} has not finished.`);
  if (!run.result!.testRows) throw new InputError(`${run.name} has no test rows to be compared on.`);
}

function requireSameQuestion([first, second]: Pair<RunRecord>): void {
  const does = (run: RunRecord): string => (taskOf(run) === 'rating' ? 'predicts ratings' : 'makes lists');
  if (taskOf(first) !== taskOf(second))
    throw new InputError(
      `${first.name} ${does(first)} and ${second.name} ${does(second)}, so they were not tested on the same thing.`,
    );
  const [k, other] = [first, second].map(({ parameters }) => String(parameters.top));
  if (k !== other)
    throw new InputError(
      `${first.name} was tested on lists of ${k}, and ${second.name} on lists of ${other}. Run one again with the other’s list length.`,
    );
}

export class Comparer {
  readonly #session: Session;
  readonly #runs: readonly RunRecord[];
  readonly #checksums = new Map<string, number>();

  /** `runs` are all the project's. */
  constructor(session: Session, runs: readonly RunRecord[]) {
    this.#session = session;
    this.#runs = runs;
  }

  compare(runs: Pair<RunRecord>, { metric: asked, allFolds }: ComparisonRequest): Comparison {
    runs.forEach(requireMeasured);
    requireSameQuestion(runs);
    const metric = asked ?? (taskOf(runs[0]) === 'rating' ? 'rmse' : 'ndcg');
    const pairs = this.#pairsOf(runs, allFolds);
    const figures = pairs.map((pair) => this.#figuresOf(pair, metric));
    const difference = pairedDifference(metric, ...figures);
    if (!difference) throw new InputError(`${runs[0].name} and ${runs[1].name} have no test user in common.`);
    const side = (at: 0 | 1): Side => ({
      runs: pairs.map((pair) => pair[at].name),
      ...intervalsOf(...figures.map((pair) => pair[at]))[metric]!,
    });
    const sentence = describeDifference(metric, difference, [runs[0].name, runs[1].name]);
    const scope =
      pairs.length > 1 && `Over ${pairs.length} ${runs[0].parameters.split === 'folds' ? 'folds' : 'seeds'},`;
    const folds =
      pairs.length > 1 &&
      pairs.flatMap(([first, second], at) => {
        const own = pairedDifference(metric, figures[at]!);
        return own ? { runs: [first.name, second.name] as Pair<string>, ...own } : [];
      });
    return {
      metric,
      difference,
      verdict: verdictOf(metric, difference),
      conclusion: [scope, sentence, pairs.flat().map(leakWarning).find(Boolean)].filter(Boolean).join(' '),
      first: side(0),
      second: side(1),
      ...(folds && { folds }),
    };
  }

  /** `run` less `reference`. */
  standing(run: RunRecord, reference: RunRecord, request: ComparisonRequest): Standing {
    try {
      return { runId: run.id, comparison: this.compare([run, reference], request) };
    } catch (error) {
      if (error instanceof InputError) return { runId: run.id, refusal: error.message };
      throw error;
    }
  }

  #haveSameRows(first: RunRecord, second: RunRecord): boolean {
    if (testKey(first) === testKey(second)) return true;
    return (
      first.result!.testRows === second.result!.testRows && this.#checksum(first) === this.#checksum(second)
    );
  }

  #checksum(run: RunRecord): number {
    if (!this.#checksums.has(testKey(run)))
      this.#checksums.set(testKey(run), testChecksum(this.#session, run));
    return this.#checksums.get(testKey(run))!;
  }

  #pairsOf([first, second]: Pair<RunRecord>, allFolds = false): Pair<RunRecord>[] {
    const [own, others] = [first, second].map((run) => (allFolds ? repeatsOf(run, this.#runs) : [run]));
    const pairs = own!.flatMap((run): Pair<RunRecord>[] => {
      const twin =
        others!.find(
          (other) => testKey(other) === testKey(run) && other.parameters.seed === run.parameters.seed,
        ) ?? others!.find((other) => this.#haveSameRows(run, other));
      return twin ? [[run, twin]] : [];
    });
    if (pairs.length > 0) return pairs;
    const counts = [first, second].map(({ result }) => formatCount(Number(result!.testRows)));
    const unlike = first.datasetId === second.datasetId ? unlikeTests([first, second]) : ['their dataset'];
    throw new InputError(
      `${first.name} and ${second.name} were tested on different rows (${counts.join(' and ')})${unlike.length > 0 ? `: they differ in ${unlike.join(' and ')}` : ''}. Run one again with the other’s split.`,
    );
  }

  /** Both in the first's codes. */
  #figuresOf(runs: Pair<RunRecord>, metric: UserMetric): Pair<UserFigures> {
    const [first, second] = runs.map((run): UserFigures => {
      const { arrays } = this.#session.openRun(run.id);
      const test = readFigures(arrays, 'test');
      if (!test)
        throw new InputError(
          `${run.name} has no figures for each user, ${run.result!.testUsers === 0 ? 'since none could be tested' : 'which earlier versions of Weft and runs on a cluster do not keep. Run it again to compare it'}.`,
        );
      const figures = taskOf(run) === 'rating' && !isError(metric) ? readFigures(arrays, 'lists') : test;
      if (!figures?.values[metric]) throw new InputError(`${run.name} has no ${headingOf(metric)}.`);
      return { ...figures, values: { [metric]: figures.values[metric] } };
    }) as Pair<UserFigures>;
    const [one, other] = runs.map(
      ({ datasetId, parameters }) => `${datasetId} ${String(parameters.testDataset)}`,
    );
    if (one === other) return [first, second];
    const codes = new Map(idsOf(this.#session, runs[0], 'users').map((id, code) => [id, code]));
    const ids = idsOf(this.#session, runs[1], 'users');
    const users = second.users.map((user) => codes.get(ids[user]!) ?? -1);
    const order = countingTo(users.length).sort((a, b) => users[a]! - users[b]!);
    return [first, pickUsers({ ...second, users }, order)];
  }
}
