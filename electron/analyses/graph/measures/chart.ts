import { categoryTooltip, rangeName } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { curve } from '../../../common/charts/curves.ts';
import { formatQuantity, formatScore } from '../../../common/format.ts';

export function clusteringChart(
  bins: Record<'from' | 'to' | 'vertices' | 'meanClustering', number>[] = [],
): ChartSpec | undefined {
  if (bins.length === 0) return undefined;
  const names = bins.map(({ from, to }) => rangeName(from, to));
  return {
    title: 'Clustering by degree',
    caption: 'How often neighbours are joined.',
    option: {
      tooltip: categoryTooltip((at) => [
        `Degree ${names[at]}: ${formatQuantity(bins[at]!.vertices, 'vertex', 'vertices')}`,
        `Mean clustering: ${formatScore(bins[at]!.meanClustering)}`,
      ]),
      xAxis: { type: 'category', ...axisTitle('Degree'), data: names },
      yAxis: { type: 'value', ...axisTitle('Mean clustering'), min: 0 },
      series: curve(
        'Clustering',
        bins.map(({ meanClustering }, at) => [at, meanClustering]),
      ),
    },
  };
}
