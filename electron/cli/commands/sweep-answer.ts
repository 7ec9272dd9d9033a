// What `weft sweep` prints.
import { flagOf, flagWords, shellQuote } from '../../common/command-line.ts';
import type { Descriptor } from '../../common/parameters/descriptor.ts';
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
} from '../../analyses/experiments/comparison.ts';
import { costOf, formatMetric, timeMetric, type Metric } from '../../analyses/experiments/metrics.ts';
import { specNamed } from '../../analyses/specs.ts';
import { retrainedOf } from '../../analyses/experiments/retrain.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { RunRecord } from '../../common/run.ts';
import { namedParameters } from '../../engine/export/runs-table.ts';
import type { Answer } from '../session.ts';
import type { Flags } from '../flag-values.ts';
import { formatGrid, printable } from '../terminal.ts';

export function sweepAnswer(
  descriptor: Descriptor,
  ended: RunRecord[],
  project: ProjectContents,
  facts: Flags,
): Answer {
  const { all, validation, headline, baseline } = specNamed(descriptor.name).metrics;
  const runs = ended.filter(({ sweep }) => sweep);
  const differing = differingFields(descriptor, runs);
  const tuned = differing.filter((field) => !isRepeatField(field)).map(({ name }) => name);
  const valuesOf = (run: RunRecord, names: string[]): Flags =>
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

  const retrained = best && retrainedOf(best.setting, ended);

  const summarise = (setting: Setting, tested = setting): Flags => ({
    parameters: valuesOf(setting[0]!, tuned),
    runs: setting.map(({ name }) => name),
    metrics: Object.fromEntries(
      all
        .filter(({ better }) => better)
        .map((metric) => [metric.key, spreadOf(metric === validation ? setting : tested, metric) ?? null]),
    ),
  });
  const result = {
    ...facts,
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
  const isRepeated = settings.some(({ length }) => length > 1);
  const rows = settings.map((setting) => {
    const values = valuesOf(setting[0]!, tuned);
    return [
      isRepeated ? String(setting.length) : setting[0]!.name,
      ...tuned.map((name) => String(values[name] ?? '–')),
      ...shown.map((metric) => figure(setting, metric)),
    ];
  });
  const headings = [
    isRepeated ? 'Runs' : 'Run',
    ...tuned.map((name) => flagOf(name).slice(2)),
    ...shown.map(({ title }) => title),
  ];
  const lines = [
    formatGrid(
      [headings, ...rows],
      headings.map((_, at) => at > 0),
    ),
  ];
  if (best && tuned.length > 0) {
    const words = Object.entries(valuesOf(best.setting[0]!, tuned)).flatMap(([name, value]) =>
      flagWords(name, value),
    );
    lines.push('', `Best on validation: ${printable(words.map(shellQuote).join(' '))}`);
    if (retrained) {
      const figures = describeFigures(retrained, [headline, baseline]);
      const names = printable(retrained.map(({ name }) => name).join(', '));
      lines.push(`Trained again with its validation rows, as ${names}${figures && `: ${figures}`}`);
    }
    if (best.caveat) lines.push(best.caveat);
  }

  const total = (part: 'load' | 'compute'): number =>
    ended.reduce((sum, { seconds }) => sum + (seconds?.[part] ?? 0), 0);
  return {
    result,
    text: lines.join('\n'),
    backend: runs.find(({ backend }) => backend)?.backend?.name,
    seconds: { load: total('load'), compute: total('compute') },
  };
}
