// All that the rest of Weft knows of an analysis. A spec reads only records, so the window loads it too. Whatever
// computes is reached by `import()`, which the window's bundle leaves out.
import type { z } from 'zod';
import type { ChartSpec } from '../common/charts/chart.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import type { VertexOutput } from '../common/graphs/vertex-columns.ts';
import type { MemoryDevice, MemoryNeed, MemoryQuestion } from '../common/memory/need.ts';
import type { Descriptor, SparkRule } from '../common/parameters/descriptor.ts';
import type { RunRecord } from '../common/run.ts';
import type { SmallTable, StreamedTable } from '../common/table.ts';
import type { HeadStart, RunContext, Session } from './analysis.ts';
import type { Metrics } from './experiments/metrics.ts';
import type { Question } from './question.ts';
import type { ModelCode } from './recommenders/learner.ts';
import type { DataShape, Entry } from './recommenders/search-space.ts';
import type { ModelTraits } from './recommenders/traits.ts';
import type { DrawnEvidence } from './mining/match/pages.ts';

type Schema = z.ZodObject;

export type FinishedRun<P extends Schema = Schema, R extends Schema = Schema> = Omit<
  RunRecord,
  'parameters' | 'result'
> & { parameters: z.output<P>; result: z.output<R> };

/** The type of `run` in an analysis's run.ts. */
export type Runner<P extends Schema, R extends Schema> = (
  context: RunContext,
  parameters: z.output<P>,
) => Promise<z.output<R>>;

/** One of a run's main numbers, as it is shown. */
export interface Figure {
  label: string;
  value: string;
  /** A few words on what it means. */
  note?: string;
}

export interface ResultTable extends SmallTable {
  /** Sentences that go with it. */
  note?: string;
  /** The terminal prints only so many of its rows. */
  mostPrinted?: number;
}

export interface LeadingTable extends ResultTable {
  /** The rows of a match or a group, to be drawn above the table. */
  drawn?: DrawnEvidence;
}

export interface ResultChart extends ChartSpec {
  /** Charts that the window lets the user show in its place, each with its name. */
  among?: { label: string; charts: [string, ChartSpec][] };
}

/** A table that is too long for a run's record, and is computed when it is exported. */
export interface ComputedTable {
  /** What `weft export --what` calls it. */
  name: string;
  title: string;
  /** For a table that can be too long for a workbook. */
  mostRows?: number;
  /** Computed on the backend that the user chooses, and not always on the CPU. */
  onDevice?: boolean;
  /** The session is on the run's dataset, and lasts until the rows have been written. */
  compute(session: Session): Promise<StreamedTable>;
}

export interface AnalysisSpec<
  P extends Schema = Schema,
  R extends Schema = Schema,
  Name extends string = string,
> extends Descriptor<P, R> {
  name: Name;
  /** The form lists it under this, or else under `other`. */
  question?: Question;
  /** Its place in the form and in the help. Lower comes first, and one without comes last. */
  order?: number;
  /** Another way to its command: `als --implicit`, or `gnn --model NAME` when `command` is no analysis. */
  variantOf?: { command: string; flag: string };
  /** What a run with these parameters asks, in a few words: "4-cycles, induced". */
  title(parameters: z.output<P>): string;
  /** What it found, in a few words: "1 triangle". */
  headline(run: FinishedRun<P, R>): string;
  /** What sweeps and Compare rank its runs by. */
  metrics: Metrics;
  figures(run: FinishedRun<P, R>): Figure[];
  /** Shown, printed and exported. Each list in the result is exported too, unless a table here has its name. */
  tables(run: FinishedRun<P, R>): ResultTable[];
  /** A chart that does not apply to the run may be undefined. */
  charts(run: FinishedRun<P, R>): (ResultChart | undefined)[];
  /** Drawn from the history, while the run goes on or after it was stopped. */
  liveCharts?(run: RunRecord): ChartSpec[];
  /** What the history is worth if the run stops now, such as "the estimate", and its value in words. */
  keptIfStopped?(run: RunRecord): { name: string; value: string } | undefined;
  warnings(run: FinishedRun<P, R>): string[];
  /** A change of parameters that the result calls for. The window offers it as a button. */
  nextRun?(run: FinishedRun<P, R>): { label: string; parameters: Partial<z.output<P>> } | undefined;
  /** Tables and paragraphs that the command prints in place of the figures and the tables. */
  printed?(run: FinishedRun<P, R>): (ResultTable | string)[];
  /** What it stores for each vertex. These become vertex columns, colours, `--out` and an export. */
  outputs?(run: FinishedRun<P, R>): VertexOutput[];
  exports?(run: FinishedRun<P, R>, dataset: DatasetRecord): ComputedTable[];
  /** For the report: a few lines of what is too long for the run's record. */
  leading?(run: FinishedRun<P, R>, session: Session): Promise<LeadingTable[]>;
  estimate(question: MemoryQuestion<z.output<P>>, device: MemoryDevice): MemoryNeed;
  /** What Spark cannot be asked for. Without this, the analysis does not run there. */
  sparkRules?(parameters: z.output<P>, onLocation: boolean): SparkRule[];
  /** A recommender's traits, and how it trains and loads. `defineModel` makes the rest of its spec from them. */
  model?: ModelTraits & {
    code(): Promise<{ code: ModelCode<z.output<P>> }>;
    /** What the search for the best may try on such data. */
    search?(data: DataShape): Entry<z.output<P>>[];
  };
  /** For an analysis whose task, figures or abilities differ from run to run: its spec as it holds for this one. */
  forRun?(run: Partial<RunRecord>): AnalysisSpec<P, R, Name>;
  headStart?(parameters: z.output<P>): HeadStart;
  run(): Promise<{ run(context: RunContext, parameters: z.output<P>): Promise<z.output<R>> }>;
}

export type ModelSpec = AnalysisSpec & Required<Pick<AnalysisSpec, 'model'>>;

export function defineSpec<P extends Schema, R extends Schema, const Name extends string>(
  spec: { name: Name; parameters: P; result: R } & NoInfer<AnalysisSpec<P, R, Name>>,
): AnalysisSpec<P, R, Name> {
  return spec;
}
