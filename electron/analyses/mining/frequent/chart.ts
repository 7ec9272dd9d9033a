import { formatCount } from '../../../common/format.ts';
import { hasEdgeLabels } from '../pattern/pattern.ts';
import { printPattern } from '../pattern/print.ts';
import type { RunRecord } from '../../../common/run.ts';
import { categoryTooltip, labelledBars } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { pictureAxis } from '../pattern/series.ts';
import { patternOf, type FrequentPattern } from './labelled-shape.ts';

/** Pictures need more room for labels that are words than for short codes, and most if edges have them too. */
const MOST_BARS = { codes: 10, words: 6, edgeLabels: 4 };

/** By falling support, and the smaller first among equals. */
export function frequentPatterns({ result }: RunRecord): FrequentPattern[] {
  return ((result?.patterns ?? []) as FrequentPattern[]).toSorted((a, b) => b.support - a.support);
}

/** Draws the first few of the patterns. Undefined if there are none. */
export function supportChart(patterns: FrequentPattern[]): ChartSpec | undefined {
  const top = patterns.slice(0, MOST_BARS.codes);
  const hasWords = top.some(({ labels }) => labels.some((label) => label.length > 2));
  const kind = top.map(patternOf).some(hasEdgeLabels) ? 'edgeLabels' : hasWords ? 'words' : 'codes';
  const shown = top.slice(0, MOST_BARS[kind]);
  if (shown.length === 0) return undefined;
  const categories = shown.map((found) => ({ pattern: patternOf(found) }));
  const { xAxis, pictures } = pictureAxis('Pattern', categories, kind === 'edgeLabels' ? 130 : 72);
  const bars = shown.map(({ support }) => ({ value: support, text: formatCount(support) }));
  const part =
    shown.length < patterns.length ? `The top ${shown.length} of ${formatCount(patterns.length)}. ` : '';
  return {
    title: 'Frequent patterns by support',
    caption: `${part}Support is the fewest graph vertices that any one pattern vertex stands for.`,
    option: {
      tooltip: categoryTooltip((at) => [printPattern(categories[at]!.pattern), `Support ${bars[at]!.text}`]),
      xAxis,
      yAxis: { type: 'value', ...axisTitle('Support (vertices)'), minInterval: 1 },
      series: [labelledBars('Support', bars), pictures],
    },
  };
}
