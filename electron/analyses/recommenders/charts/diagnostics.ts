// Where a recommender does well and badly, over groups of its test rows.
import type { ErrorGroup, ExplicitResult, HitGroup, ImplicitResult } from '../evaluate/results.ts';
import { formatCompact, formatCount, formatDecimal, formatPercent } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import { categoryTooltip } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import type { RecommenderTask } from '../traits.ts';

/** A bar of fewer rows is drawn faint, since it is mostly chance. */
const FEW_ROWS = 30;

interface Bars<Group> {
  title: string;
  caption: string;
  across: string;
  up: string;
  value(group: Group): number;
  describe(group: Group): string;
  formatTick?(value: number): string;
}

function spanOf({ least, most }: ErrorGroup | HitGroup): string {
  const short = (value: number): string =>
    value >= 10_000 ? formatCompact(value) : String(Number(value.toPrecision(4)));
  return least === most ? short(least) : `${short(least)}–${short(most)}`;
}

function barChart<Group extends ErrorGroup | HitGroup>(groups: Group[], bars: Bars<Group>): ChartSpec {
  const faint = groups.some(({ rows }) => rows < FEW_ROWS) ? ` Faint: under ${FEW_ROWS} rows.` : '';
  return {
    title: bars.title,
    caption: bars.caption + faint,
    option: {
      tooltip: categoryTooltip((at) => [
        `${bars.across}: ${spanOf(groups[at]!)}`,
        `Test rows: ${formatCount(groups[at]!.rows)}`,
        bars.describe(groups[at]!),
      ]),
      xAxis: {
        type: 'category',
        ...axisTitle(bars.across),
        data: groups.map(spanOf),
        axisLabel: { interval: 0, rotate: groups.some((group) => spanOf(group).length > 5) ? 35 : 0 },
      },
      yAxis: {
        type: 'value',
        ...axisTitle(bars.up),
        ...(bars.formatTick && { axisLabel: { formatter: bars.formatTick } }),
      },
      series: {
        type: 'bar',
        name: bars.up,
        data: groups.map((group) => ({
          value: bars.value(group),
          itemStyle: { opacity: group.rows < FEW_ROWS ? 0.35 : 1 },
        })),
      },
    },
  };
}

const errors = {
  up: 'Test RMSE',
  value: ({ rmse }: ErrorGroup) => rmse,
  describe: ({ rmse, mae, bias }: ErrorGroup) =>
    `RMSE: ${formatDecimal(rmse)}\nMAE: ${formatDecimal(mae)}\nMean error: ${formatDecimal(bias)}`,
};

function errorCharts(run: RunRecord): ChartSpec[] {
  const diagnostics = (run.result as ExplicitResult | null)?.diagnostics;
  if (!diagnostics) return [];
  const byRating = { ...errors, across: 'True rating' };
  return [
    barChart(diagnostics.byRating, {
      ...byRating,
      title: 'Error by rating',
      caption: 'For each true rating.',
    }),
    barChart(diagnostics.byRating, {
      ...byRating,
      title: 'Lean by rating',
      caption: 'Above 0, the model predicts too high.',
      up: 'Mean of predicted − true',
      value: ({ bias }) => bias,
    }),
    barChart(diagnostics.byUserActivity, {
      ...errors,
      title: 'Error by user activity',
      caption: 'A user with no training ratings is cold.',
      across: 'The user’s training ratings',
    }),
    barChart(diagnostics.byItemActivity, {
      ...errors,
      title: 'Error by item popularity',
      caption: 'An item with no training ratings is cold.',
      across: 'The item’s training ratings',
    }),
  ];
}

function hitCharts(run: RunRecord): ChartSpec[] {
  const diagnostics = (run.result as ImplicitResult | null)?.diagnostics;
  if (!diagnostics?.byUserActivity.length) return [];
  const hits = {
    caption: `Test rows in the top ${String(run.parameters.top)}.`,
    up: 'Share found',
    value: ({ found }: HitGroup) => found,
    describe: ({ found }: HitGroup) => `Found: ${formatPercent(found)}`,
    formatTick: (share: number) => `${Number((100 * share).toPrecision(6))}%`,
  };
  return [
    barChart(diagnostics.byUserActivity, {
      ...hits,
      title: 'Hits by user activity',
      across: 'The user’s training rows',
    }),
    barChart(diagnostics.byItemActivity, {
      ...hits,
      title: 'Hits by item popularity',
      across: 'The item’s training rows',
    }),
  ];
}

/** None for a run without test rows. */
export function diagnosticCharts(run: RunRecord, task: RecommenderTask): ChartSpec[] {
  return task === 'rating' ? errorCharts(run) : hitCharts(run);
}
