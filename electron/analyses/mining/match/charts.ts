import { formatEstimate } from '../../../common/count-estimate.ts';
import { capitalised, formatQuantity } from '../../../common/format.ts';
import { estimateOf } from './figures.ts';
import type { Participant } from './pages.ts';
import { parsePattern } from '../pattern/parse.ts';
import type { RunRecord } from '../../../common/run.ts';
import { namedBars } from '../../../common/charts/category-bars.ts';
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { pictureMarks } from '../pattern/marks.ts';
import { marksGroup } from '../pattern/series.ts';

const MOST_BARS = 15;
const PICTURE_INSET = { top: 76, side: 24 };

/** The pattern itself, with its count. */
export function patternChart({ parameters, result }: RunRecord): ChartSpec {
  const pattern = parsePattern(parameters.pattern as string);
  const noun = parameters.induced ? 'induced subgraph' : 'subgraph';
  const counted = result!.subgraphs
    ? formatQuantity(result!.subgraphs as string, noun)
    : capitalised(`${formatEstimate(estimateOf({ result, history: [] })!)} ${noun}s`);
  const through = parameters.anchor === undefined ? '' : ` through the vertex ${parameters.anchor}`;
  const absent = pattern.edges.some((edge) => edge.absent) ? ' Dashed edges must be absent.' : '';
  return {
    title: 'The pattern',
    caption: `${counted}${through}.${absent}`,
    option: {
      series: {
        type: 'custom',
        coordinateSystem: 'none',
        silent: true,
        data: [0],
        renderItem(_, api) {
          const { top, side } = PICTURE_INSET;
          const box = { width: api.getWidth() - 2 * side, height: api.getHeight() - top - side, named: true };
          return marksGroup(pictureMarks(pattern, box), { x: side, y: top });
        },
      },
    },
  };
}

/** `ranked` has the vertex in most subgraphs first. */
export function participationChart(ranked: Participant[]): ChartSpec {
  return {
    title: 'Vertices in the most subgraphs',
    caption: 'A subgraph counts once for each of its vertices.',
    option: namedBars(ranked.slice(0, MOST_BARS), {
      axes: ['Vertex', 'Subgraphs'],
      nameOf: ({ name }) => name,
      parts: { Subgraphs: ({ count }) => count },
    }),
  };
}
