import { categoryTooltip } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { MOST_NAMED_BARS, namedBars } from '../../../common/charts/named-bars.ts';
import { formatScore } from '../../../common/format.ts';
import type { VertexScore } from './rankings.ts';

export function topScoresChart({ from, scores }: { from?: string; scores: VertexScore[] }): ChartSpec {
  const top = scores.slice(0, MOST_NAMED_BARS);
  const share = `${Number((100 * top.reduce((sum, { score }) => sum + score, 0)).toPrecision(3))}%`;
  return {
    title: from === undefined ? 'Highest scores' : `Highest scores from ${from}`,
    caption: `These hold ${share} of the total.`,
    option: {
      tooltip: categoryTooltip((at) => [top[at]!.name ?? top[at]!.id, formatScore(top[at]!.score)]),
      xAxis: { type: 'value', ...axisTitle('PageRank'), splitNumber: 3 },
      ...namedBars(
        'Vertex',
        top.map(({ id, name }) => name ?? id),
      ),
      series: { type: 'bar', name: 'PageRank', data: top.map(({ score }) => score) },
    },
  };
}
