// The part of a spec that follows from a model's task and traits.
import type { z } from 'zod';
import { countOf, type DatasetRecord } from '../../common/dataset.ts';
import { formatDecimal } from '../../common/format.ts';
import { tableOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { Session } from '../analysis.ts';
import { formatMetric } from '../experiments/metrics.ts';
import type { AnalysisSpec, ComputedTable, ModelSpec } from '../spec.ts';
import { curveCharts } from './charts/curves.ts';
import { diagnosticCharts } from './charts/diagnostics.ts';
import { metricsFor, taskMetrics } from './evaluate/metrics.ts';
import { describeInterval, explainedTables } from './evaluate/tables.ts';
import { recommenderWarnings } from './evaluate/warnings.ts';
import { printedRanking, printedRating } from './printed.ts';
import { describeRestriction, listRequestOf } from './questions/list-request.ts';
import type { TrainedModel } from './questions/trained-model.ts';
import { ratingsObstacle, splitObstacle } from './split/parameters.ts';
import type { SplitChoice } from './split/views.ts';
import { splitByTime } from './time/parameters.ts';
import { type RecommenderTask, isWorthGpu } from './traits.ts';

type OwnPart<P extends z.ZodObject, R extends z.ZodObject> = Required<Pick<AnalysisSpec<P, R>, 'model'>> &
  Pick<
    AnalysisSpec<P, R>,
    | 'label'
    | 'summary'
    | 'question'
    | 'order'
    | 'variantOf'
    | 'title'
    | 'defaultsFor'
    | 'obstacle'
    | 'estimate'
    | 'sparkRules'
  >;

/** A sweep's runs are listed by their validation figure, since that is the one to choose by. */
function headlineOf({ result, sweep }: RunRecord, task: RecommenderTask): string {
  const words = task === 'rating' ? { testRmse: 'RMSE', trainRmse: 'train' } : { ndcg: 'NDCG' };
  const figures = Object.entries({
    ...(sweep && { [taskMetrics[task].validation!.key]: 'valid.' }),
    ...words,
  });
  const found = figures.find(([key]) => typeof result?.[key] === 'number');
  return found ? `${found[1]} ${formatDecimal(result![found[0]])}` : '';
}

/** The lists have the length and the restriction that the window shows, which the title spells out. */
function exportsOf(spec: ModelSpec, run: RunRecord, dataset: DatasetRecord): ComputedTable[] {
  const open = async (session: Session): Promise<TrainedModel> =>
    new (await import('./questions/trained-model.ts')).TrainedModel(session, run.id, spec);
  const request = listRequestOf(dataset.lists);
  const restricted = describeRestriction(request);
  const lists: ComputedTable = {
    name: 'recommendations',
    title: `Recommendations: each user’s top ${request.top}${restricted && ` (${restricted})`}`,
    mostRows: request.top * countOf(dataset, 'users'),
    onDevice: true,
    async compute(session) {
      const { topListsTable } = await import('./questions/every-user.ts');
      const rowCount = request.top * session.dataset.ids('users').length;
      return { ...(await topListsTable(await open(session), request)), rowCount };
    },
  };
  const errors: ComputedTable = {
    name: 'factor-errors',
    title: 'Error left after each factor',
    onDevice: isWorthGpu(run),
    async compute(session) {
      const { factorErrors } = await import('./factors/factor-errors.ts');
      const { columns, rows } = tableOf(errors.name, errors.title, await factorErrors(await open(session)));
      return { columns, batches: [rows] };
    },
  };
  const byUser: ComputedTable = {
    name: 'user-figures',
    title: 'Test figures of each user',
    mostRows: Number(run.result!.testUsers),
    compute: async (session) => (await import('./evaluate/user-table.ts')).userTable(session, run),
  };
  const { isOutside, hasFactorErrors } = spec.model;
  return [!isOutside && lists, hasFactorErrors && errors, !!run.result!.intervals && byUser].filter(
    (one) => !!one,
  );
}

export function defineModel<P extends z.ZodObject, R extends z.ZodObject, const Name extends string>(
  own: { name: Name; parameters: P; result: R } & NoInfer<OwnPart<P, R>>,
): AnalysisSpec<P, R, Name> {
  const { model, label } = own;
  const { task, withoutRatings } = model;
  const metrics = metricsFor(model);
  const spec: AnalysisSpec<P, R, Name> & ModelSpec = {
    question: task,
    ...own,
    datasetKind: 'ratings',
    // Only a split by time holds out a user's return to an item.
    defaultsFor: (dataset, given) =>
      ({
        ...(task === 'ranking' && splitByTime(dataset, given, !!given.includeSeen)),
        ...own.defaultsFor?.(dataset, given),
      }) as Partial<z.output<P>>,
    obstacle: (dataset, parameters) =>
      (withoutRatings && ratingsObstacle(dataset, withoutRatings)) ??
      own.obstacle?.(dataset, parameters as z.output<P>) ??
      splitObstacle(dataset, parameters),
    metrics,
    headline: (run) => headlineOf(run, task),
    figures: (run) =>
      [...metrics.all.slice(0, -1), metrics.baseline!]
        .filter((metric) => metric.of(run) !== undefined)
        .map((metric) => ({
          label: metric.title,
          value: formatMetric(metric, metric.of(run)),
          note: describeInterval(run, metric.key),
        })),
    tables: (run) => explainedTables(run, model),
    charts: (run) => [...curveCharts(run, model), ...diagnosticCharts(run, task)],
    warnings: (run) => recommenderWarnings(run, model),
    printed: (run) => (task === 'rating' ? printedRating : printedRanking)(run, model, label),
    exports: (run, dataset) => exportsOf(spec, run, dataset),
    headStart(parameters) {
      const choice = parameters as SplitChoice;
      return (views, dataset) => choice.testDataset ?? views.split(dataset, choice, undefined);
    },
    async run() {
      const [{ runModel }, { code }] = await Promise.all([import('./run-model.ts'), model.code()]);
      return {
        run: (context, parameters) => runModel(context, model, code, parameters) as Promise<z.output<R>>,
      };
    },
  };
  return spec;
}
