import { categoryTooltip } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { pagedLegend } from '../../../common/charts/curves.ts';
import { MOST_NAMED_BARS, namedBars } from '../../../common/charts/named-bars.ts';
import { formatCompact, formatCount } from '../../../common/format.ts';

interface LabelCounts {
  attribute: string;
  labelCount: number;
  labels: { label: string; known: number; predicted: number }[];
}

export function labelCountsChart({ labels, labelCount, attribute }: LabelCounts): ChartSpec {
  const shown = labels.slice(0, MOST_NAMED_BARS);
  const parts = [
    ['Known', 'known'],
    ['Predicted', 'predicted'],
  ] as const;
  return {
    title: 'Vertices by label',
    caption:
      shown.length < labelCount
        ? `The ${shown.length} commonest of the ${formatCount(labelCount)} values of “${attribute}”.`
        : `The values of “${attribute}”, as known and as spread.`,
    option: {
      legend: pagedLegend(parts.map(([name]) => name)),
      tooltip: categoryTooltip((at) => [
        shown[at]!.label,
        ...parts.map(([name, key]) => `${name}: ${formatCount(shown[at]![key])}`),
      ]),
      xAxis: {
        type: 'value',
        ...axisTitle('Vertices'),
        minInterval: 1,
        axisLabel: { formatter: formatCompact },
      },
      ...namedBars(
        'Label',
        shown.map(({ label }) => label),
      ),
      series: parts.map(([name, key]) => ({
        type: 'bar',
        name,
        stack: 'all',
        data: shown.map((label) => label[key]),
      })),
    },
  };
}
