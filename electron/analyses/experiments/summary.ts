// How a sweep came out: its settings from the best down, its winner, and how that did when it was trained again.
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { RunRecord } from '../../common/run.ts';
import { specNamed } from '../specs.ts';
import {
  bestSetting,
  describeFigures,
  differingFields,
  formatSpread,
  isRepeatField,
  parametersOf,
  settingsOf,
  spreadOf,
  type Setting,
  type Spread,
} from './comparison.ts';
import { costOf, formatMetric, timeMetric, type Metric } from './metrics.ts';
import { retrainedOf } from './retrain.ts';

type Values = Record<string, unknown>;

export interface SettingSummary {
  /** Those that were tuned. */
  parameters: Values;
  /** By name: one for each fold or seed. */
  runs: string[];
  metrics: Record<string, Spread | null>;
}

export interface SweepSummary {
  /** The validation metric; null for an analysis that has none. */
  chosenBy: string | null;
  /** Its test metrics are those of the `retrained` runs, which also had the validation rows. */
  best: (SettingSummary & { retrained: string[] }) | null;
  settings: SettingSummary[];
  runs: (Pick<RunRecord, 'name' | 'status' | 'result'> & { parameters: Values; failure?: string })[];
}

export interface SweepInWords {
  /** The names of the parameters that were tuned. */
  tuned: string[];
  /** The titles of the metrics worth reading, and for each setting its figures. */
  titles: string[];
  figures: string[][];
  retrainedFigures?: string;
  /** Why the winner may not be the best. */
  caveat?: string;
}

/** A parameter that is a dataset or a run is given by its name. */
export function namedParameters(run: RunRecord, { datasets, runs }: ProjectContents): [string, unknown][] {
  const records = [...datasets, ...runs];
  return Object.entries(run.parameters).map(([key, value]) => [
    key,
    records.find(({ id }) => id === value)?.name ?? value,
  ]);
}

/** `runs` are the sweep's own, at least one. */
export function summariseSweep(
  project: ProjectContents,
  runs: RunRecord[],
): { summary: SweepSummary; words: SweepInWords } {
  const descriptor = specNamed(runs[0]!.analysis);
  const { all, validation, headline, baseline } = descriptor.metrics;
  const differing = differingFields(descriptor, runs);
  const tuned = differing.filter((field) => !isRepeatField(field)).map(({ name }) => name);
  const valuesOf = (run: RunRecord, names: string[]): Values =>
    Object.fromEntries(
      namedParameters(run, project).filter(
        ([name]) => names.includes(name) && parametersOf(descriptor, run).has(name),
      ),
    );
  const cost = (setting: Setting): number => {
    const spread = validation && spreadOf(setting, validation);
    return spread ? costOf(validation, spread.mean) : Number.MAX_VALUE;
  };
  const settings = settingsOf(descriptor, runs).sort((a, b) => cost(a) - cost(b));
  const best = bestSetting(descriptor, settings);

  const retrained = best && retrainedOf(best.setting, project.runs);

  const summarise = (setting: Setting, tested = setting): SettingSummary => ({
    parameters: valuesOf(setting[0]!, tuned),
    runs: setting.map(({ name }) => name),
    metrics: Object.fromEntries(
      all
        .filter(({ better }) => better)
        .map((metric) => [metric.key, spreadOf(metric === validation ? setting : tested, metric) ?? null]),
    ),
  });
  const summary = {
    chosenBy: best ? validation!.key : null,
    best: best
      ? { ...summarise(best.setting, retrained), retrained: retrained?.map(({ name }) => name) ?? [] }
      : null,
    settings: settings.map((setting) => summarise(setting)),
    runs: runs.map((run) => ({
      name: run.name,
      status: run.status,
      parameters: valuesOf(
        run,
        differing.map(({ name }) => name),
      ),
      result: run.result,
      failure: run.failure?.message,
    })),
  };

  const shown = [...new Set([validation, headline, baseline, timeMetric])].filter(
    (metric): metric is Metric => !!metric && runs.some((run) => metric.of(run) !== undefined),
  );
  const figure = (setting: Setting, metric: Metric): string =>
    setting.length > 1 && (metric.better || metric === baseline)
      ? formatSpread(metric, spreadOf(setting, metric))
      : formatMetric(metric, metric.of(setting[0]!));
  const words = {
    tuned,
    titles: shown.map(({ title }) => title),
    figures: settings.map((setting) => shown.map((metric) => figure(setting, metric))),
    retrainedFigures: retrained && describeFigures(retrained, [headline, baseline]),
    caveat: best?.caveat,
  };
  return { summary, words };
}
