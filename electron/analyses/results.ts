// What is shown of any run, from its spec. A run may be unfinished, or come from a later version of Weft.
import type { DatasetRecord } from '../common/dataset.ts';
import type { VertexOutput } from '../common/graphs/vertex-columns.ts';
import { readableTable, resultTables, SUMMARY_TABLE } from '../common/project/result-tables.ts';
import type { RunRecord } from '../common/run.ts';
import type { AnalysisSpec, ComputedTable, Figure, FinishedRun, ResultChart, ResultTable } from './spec.ts';
import { specOf } from './specs.ts';

/** A list of runs asks again and again, and a result can be long. */
const checkedFields = new WeakMap<object, Map<string, boolean>>();
const parsed = new WeakMap<object, { spec: AnalysisSpec; parameters?: Record<string, unknown> }>();

function parametersOf(
  spec: AnalysisSpec,
  { parameters }: Pick<RunRecord, 'parameters'>,
): Record<string, unknown> | undefined {
  if (parsed.get(parameters)?.spec !== spec)
    parsed.set(parameters, { spec, parameters: spec.parameters.safeParse(parameters).data });
  return parsed.get(parameters)!.parameters;
}

function isReadable(spec: AnalysisSpec, result: Record<string, unknown>, key: string): boolean {
  const checked = checkedFields.get(result) ?? new Map<string, boolean>();
  checkedFields.set(result, checked);
  if (!checked.has(key)) checked.set(key, spec.result.shape[key]?.safeParse(result[key]).success ?? true);
  return checked.get(key)!;
}

/** Undefined unless the run is done, and its spec can read it. */
export function fromSpec<T>(
  run: RunRecord,
  part: (spec: AnalysisSpec, run: FinishedRun) => T,
): T | undefined {
  const spec = specOf(run);
  const { status, result } = run;
  if (!spec || status !== 'done' || !result || !parametersOf(spec, run)) return undefined;
  const isWhole = Object.keys(spec.result.shape).every((key) => isReadable(spec, result, key));
  return isWhole ? part(spec, { ...run, result }) : undefined;
}

class Unreadable extends Error {}

/** A result whose fields are each checked when they are read, which for a few of them is far quicker than checking all. */
function checkedAsRead(spec: AnalysisSpec, result: Record<string, unknown>): Record<string, unknown> {
  return new Proxy(result, {
    get(_, key: string) {
      if (!isReadable(spec, result, key)) throw new Unreadable();
      return result[key];
    },
  });
}

export function titleOf(run: Pick<RunRecord, 'analysis' | 'parameters'>): string {
  const spec = specOf(run);
  const parameters = spec && parametersOf(spec, run);
  return parameters ? spec!.title(parameters) : (spec?.label ?? run.analysis);
}

export function headlineOf(run: RunRecord): string {
  const spec = specOf(run);
  if (!spec || run.status !== 'done' || !run.result || !parametersOf(spec, run)) return '';
  try {
    return spec.headline({ ...run, result: checkedAsRead(spec, run.result) });
  } catch (error) {
    if (error instanceof Unreadable) return '';
    throw error;
  }
}

/** What to say of a run in a list: its headline, or why it has none. */
export function outcomeOf(run: RunRecord): string {
  return run.failure?.message.split('\n\n')[0] ?? headlineOf(run);
}

export function figuresOf(run: RunRecord): Figure[] {
  const own = fromSpec(run, (spec, done) => spec.figures(done));
  const summary = !own && resultTables(run).find(({ name }) => name === SUMMARY_TABLE);
  if (!summary) return own ?? [];
  const { headings, texts } = readableTable(summary);
  return headings.map((label, at) => ({ label, value: texts[0]![at]! }));
}

export function shownTables(run: RunRecord): ResultTable[] {
  return (
    fromSpec(run, (spec, done) => spec.tables(done)) ??
    resultTables(run).filter(({ name }) => name !== SUMMARY_TABLE)
  );
}

/** The summary, every list in the result and the history, each in the spec's own form if it has one. */
export function allTables(run: RunRecord): ResultTable[] {
  return [
    ...new Map([...resultTables(run), ...shownTables(run)].map((table) => [table.name, table])).values(),
  ];
}

export function runCharts(run: RunRecord): ResultChart[] {
  if (run.status !== 'done') return (run.history.length > 0 && specOf(run)?.liveCharts?.(run)) || [];
  return fromSpec(run, (spec, done) => spec.charts(done))?.filter((chart) => chart !== undefined) ?? [];
}

export function warningsOf(run: RunRecord): string[] {
  return fromSpec(run, (spec, done) => spec.warnings(done)) ?? [];
}

export function outputsOf(run: RunRecord): VertexOutput[] {
  return fromSpec(run, (spec, done) => spec.outputs?.(done)) ?? [];
}

export function computedTablesOf(run: RunRecord, dataset: DatasetRecord): ComputedTable[] {
  return fromSpec(run, (spec, done) => spec.exports?.(done, dataset)) ?? [];
}

/** How a run on a graph treated direction. Undefined for any other run. */
export function directionUsed(
  { analysis, parameters }: RunRecord,
  dataset: DatasetRecord,
): string | undefined {
  const spec = specOf({ analysis });
  if (spec?.datasetKind !== 'graph') return undefined;
  if (dataset.directed === false) return 'on undirected edges';
  return spec.followsArcs?.(parameters) ? 'following direction' : 'ignoring direction';
}
