// What sets some runs of one analysis apart, and which of them is best.
import type { Descriptor } from '../../common/parameters/descriptor.ts';
import { fieldsOf, fieldsThatApply, type Field } from '../../common/parameters/fields.ts';
import { leakWarning } from '../recommenders/evaluate/warnings.ts';
import type { HistoryPoint, RunRecord } from '../../common/run.ts';
import { holdOutParameters } from '../recommenders/split/parameters.ts';
import { costOf, numberOf, type Metric } from './metrics.ts';
import { specNamed } from '../specs.ts';

/** Runs that differ in only these are repeats of one setting. */
const REPEAT_PARAMETERS = ['fold', 'seed'];
/** Each changes what the validation metric measures. */
const YARDSTICK_PARAMETERS = holdOutParameters.filter((name) => !REPEAT_PARAMETERS.includes(name));

const known = new WeakMap<RunRecord, Map<string, unknown>>();

/** The parameters that had a bearing on the run. */
export function parametersOf(descriptor: Descriptor, run: RunRecord): Map<string, unknown> {
  if (!known.has(run)) {
    const applying = fieldsThatApply(fieldsOf(descriptor), run.parameters);
    known.set(
      run,
      new Map(
        applying.map(({ name, default: usual }) => [
          name,
          name in run.parameters ? run.parameters[name] : usual,
        ]),
      ),
    );
  }
  return known.get(run)!;
}

/** Those with more than one value among the runs that they apply to. */
export function differingFields(descriptor: Descriptor, runs: RunRecord[]): Field[] {
  const all = runs.map((run) => parametersOf(descriptor, run));
  return fieldsOf(descriptor).filter(({ name }) => {
    const values = all.filter((parameters) => parameters.has(name)).map((parameters) => parameters.get(name));
    return values.some((value) => value !== values[0] && JSON.stringify(value) !== JSON.stringify(values[0]));
  });
}

export function isRepeatField({ name }: Field): boolean {
  return REPEAT_PARAMETERS.includes(name);
}

/** Best on validation first, by the model that each run kept. The rest follow in their order. */
export function rankRuns(descriptor: Descriptor, runs: RunRecord[]): RunRecord[] {
  const { validation } = specNamed(descriptor.name).metrics;
  const cost = (run: RunRecord): number => {
    const value = validation && numberOf(validation, run);
    return value === undefined ? Number.MAX_VALUE : costOf(validation!, value);
  };
  return [...runs].sort((a, b) => cost(a) - cost(b));
}

export interface CurveEnds {
  best: number;
  bestIteration: number;
  last: number;
  /** False when the run had no validation part, so that `best` is only the curve's own extreme. */
  validated: boolean;
}

/** The metric at the last iteration, and at the one that was best on validation. */
export function curveEnds(run: RunRecord, metric: Metric): CurveEnds | undefined {
  const points = run.history.filter((point) => typeof point[metric.key] === 'number');
  if (points.length === 0) return undefined;
  const { validation } = specNamed(run.analysis).metrics;
  const judge = validation && typeof points[0]![validation.key] === 'number' ? validation : metric;
  const cost = (point: HistoryPoint): number => costOf(judge, Number(point[judge.key]));
  const best = points.reduce((leader, point) => (cost(point) < cost(leader) ? point : leader));
  return {
    best: Number(best[metric.key]),
    bestIteration: Number(best.iteration),
    last: Number(points.at(-1)![metric.key]),
    validated: judge === validation,
  };
}

/** The finished runs of one setting, one for each fold and seed. */
export type Setting = RunRecord[];

function repeatKey(descriptor: Descriptor, run: RunRecord): string {
  return JSON.stringify(REPEAT_PARAMETERS.map((name) => parametersOf(descriptor, run).get(name)));
}

/** A run that was merely done again counts once, or it would make the spread look smaller than it is. */
export function settingsOf(descriptor: Descriptor, runs: RunRecord[]): Setting[] {
  const settings = new Map<string, Map<string, RunRecord>>();
  for (const run of runs.filter(({ status }) => status === 'done')) {
    const shared = [...parametersOf(descriptor, run)].filter(([name]) => !REPEAT_PARAMETERS.includes(name));
    const key = JSON.stringify(shared);
    settings.set(key, (settings.get(key) ?? new Map()).set(repeatKey(descriptor, run), run));
  }
  return [...settings.values()].map((repeats) => [...repeats.values()]);
}

/** The run, and the finished runs of its dataset that differ from it only in their fold or their seed. */
export function repeatsOf(run: RunRecord, all: readonly RunRecord[]): Setting {
  const kin = all.filter(
    ({ datasetId, analysis }) => datasetId === run.datasetId && analysis === run.analysis,
  );
  return settingsOf(specNamed(run.analysis), [...kin, run]).find((setting) => setting.includes(run)) ?? [run];
}

export interface Spread {
  runs: number;
  mean: number;
  /** The sample standard deviation; null for one run. */
  deviation: number | null;
  least: number;
  most: number;
}

export function spreadOf(setting: Setting, metric: Metric): Spread | undefined {
  const values = setting.flatMap((run) => numberOf(metric, run) ?? []);
  if (values.length === 0) return undefined;
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return {
    runs: values.length,
    mean,
    deviation: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null,
    least: Math.min(...values),
    most: Math.max(...values),
  };
}

/** "0.8712 ± 0.0031". */
export function formatSpread(metric: Metric, spread: Spread | undefined): string {
  if (!spread) return '–';
  return (
    metric.format(spread.mean) + (spread.deviation === null ? '' : ` ± ${metric.format(spread.deviation)}`)
  );
}

/** "Test RMSE 0.8712 ± 0.0031 · Biases only 0.8803 ± 0.0012", of those that the runs have. */
export function describeFigures(setting: Setting, metrics: (Metric | undefined)[]): string {
  const parts = metrics.flatMap((metric) => {
    const spread = metric && spreadOf(setting, metric);
    return spread ? `${metric.title} ${formatSpread(metric, spread)}` : [];
  });
  return parts.join(' · ');
}

export interface Choice {
  setting: Setting;
  /** Says so when the settings were not all measured alike. */
  caveat?: string;
}

/**
 * The setting with the best mean on validation. One with fewer finished repeats than another is passed over, since
 * its folds may just have been the easy ones.
 */
export function bestSetting(descriptor: Descriptor, settings: Setting[]): Choice | undefined {
  const { validation } = specNamed(descriptor.name).metrics;
  if (!validation) return undefined;
  const measured = settings.flatMap((setting) => {
    const spread = spreadOf(setting, validation);
    const share = spread && spread.runs / Number(parametersOf(descriptor, setting[0]!).get('folds') ?? 1);
    return spread ? [{ setting, share: share!, cost: costOf(validation, spread.mean) }] : [];
  });
  const fullest = Math.max(...measured.map(({ share }) => share));
  const rivals = measured.filter(({ share }) => share === fullest);
  if (rivals.length === 0) return undefined;
  const { setting } = rivals.reduce((leader, rival) => (rival.cost < leader.cost ? rival : leader));
  const leak = setting.map(leakWarning).find((warning) => warning !== undefined);
  if (leak) return { setting, caveat: leak };

  const unlike = differingFields(
    descriptor,
    rivals.map((rival) => rival.setting[0]!),
  )
    .filter(({ name }) => YARDSTICK_PARAMETERS.includes(name))
    .map(({ title }) => `“${title}”`);
  const repeats = rivals.map((rival) =>
    String(rival.setting.map((run) => repeatKey(descriptor, run)).sort()),
  );
  if (unlike.length === 0 && new Set(repeats).size > 1) unlike.push('their folds or seeds');
  if (unlike.length === 0) return { setting };
  return {
    setting,
    caveat: `The settings differ in ${unlike.join(' and ')}, so they were not all measured alike.`,
  };
}
