// Each model's accuracy beside what its lists hold, since the most accurate lists are often just the best known items.
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { formatDecimal, formatPercent } from '../../../common/format.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Ranking } from '../evaluate/results.ts';
import { baselineTitle, listBaselines, listLengthOf } from '../evaluate/tables.ts';

const NAMES_WIDTH = 19;
const GAP = 2;

const panels: { key: keyof Ranking; title: string; format(value: number): string }[] = [
  { key: 'ndcg', title: 'NDCG', format: (value) => formatDecimal(value, 3) },
  { key: 'popularity', title: 'Popularity', format: formatPercent },
  { key: 'novelty', title: 'Novelty (bits)', format: (value) => formatDecimal(value, 1) },
  { key: 'concentration', title: 'Concentration', format: (value) => formatDecimal(value, 3) },
];

/** With the baselines of the first run, unless a run is one. Undefined if no run has measured its lists. */
export function listQualityChart(runs: RunRecord[]): (ChartSpec & { rows: number }) | undefined {
  const measured = runs.filter(({ result }) => typeof result?.popularity === 'number');
  if (measured.length === 0) return undefined;
  const baselines = listBaselines(measured[0]!).filter(
    ([name]) => !runs.some((run) => run.analysis === name),
  );
  const rows = [
    ...measured.map(({ id, name, result }) => ({ name, runId: id, ranking: result as Ranking })),
    ...baselines.map(([name, ranking]) => ({
      name: `Baseline: ${baselineTitle(name).toLowerCase()}`,
      runId: undefined,
      ranking,
    })),
  ].sort((a, b) => b.ranking.ndcg! - a.ranking.ndcg!);
  const width = (100 - NAMES_WIDTH) / panels.length;
  return {
    rows: rows.length,
    title: 'Accuracy, and what the lists hold',
    caption: `Of the top ${listLengthOf(measured[0]!)}. Popularity is the share of users who have a listed item. Concentration nears 1 when few items fill every list.`,
    option: {
      grid: panels.map((_, at) => ({
        left: `${NAMES_WIDTH + at * width}%`,
        width: `${width - GAP}%`,
        bottom: 8,
        outerBoundsMode: 'none',
      })),
      xAxis: panels.map(({ title }, at) => ({
        gridIndex: at,
        type: 'value',
        name: title,
        position: 'top',
        nameLocation: 'middle',
        nameGap: 8,
        // Room for the longest bar's label.
        max: ({ max }) => 1.3 * max,
        axisLabel: { show: false },
        splitLine: { show: false },
      })),
      yAxis: panels.map((_, at) => ({
        gridIndex: at,
        type: 'category',
        inverse: true,
        data: rows.map(({ name }) => name),
        axisLabel: { show: at === 0, width: 140, overflow: 'truncate', interval: 0 },
      })),
      series: panels.map(({ key, title, format }, at) => ({
        type: 'bar',
        name: title,
        xAxisIndex: at,
        yAxisIndex: at,
        barMaxWidth: 14,
        label: { show: true, opacity: 1, position: 'right', formatter: ({ value }) => format(Number(value)) },
        tooltip: { valueFormatter: (value) => format(Number(value)) },
        data: rows.map(({ ranking, runId }) => ({
          value: ranking[key],
          runId,
          itemStyle: { opacity: runId ? 1 : 0.45 },
        })),
      })),
    },
  };
}
