// Pictures of patterns inside a chart, so that they reach exported files and reports too.
import type { CustomSeriesOption, CustomSeriesRenderItemReturn, XAXisComponentOption } from 'echarts';
import type { Pattern } from './pattern.ts';
import { axisTitle, CHART_FONT } from '../../../common/charts/chart.ts';
import type { Point } from '../../../common/charts/graph-layout.ts';
import { LABEL_INK } from '../../../common/charts/label-colours.ts';
import { palettes } from '../../../common/charts/palette.ts';
import { pictureMarks, shorten, type Chip, type PatternMarks } from './marks.ts';

type Group = NonNullable<CustomSeriesRenderItemReturn> & { type: 'group' };
type Shape = Group['children'][number];

/** Reads on a light and on a dark background. */
const INK = '#76818e';
const MOST_NAMED_PICTURES = 8;
/** Names as short as this, such as a triad’s, have room under any picture. */
const SHORT_NAME = 4;
const GAP = 8;

function chipShapes({ x, y, radius, corner, width, text, fontSize, colour }: Chip): Shape[] {
  const { accent, surface } = palettes.light;
  const shape = { x: x - width / 2, y: y - radius, width, height: 2 * radius, r: corner };
  const body: Shape = { type: 'rect', shape, style: { fill: colour ?? (text ? accent : INK) } };
  if (!text) return [body];
  const ink = { fill: colour ? LABEL_INK : surface, fontSize, fontFamily: CHART_FONT };
  return [
    body,
    { type: 'text', z2: 1, style: { x, y, text, ...ink, align: 'center', verticalAlign: 'middle' } },
  ];
}

export function marksGroup({ vertices, edges }: PatternMarks, corner: Point): Group {
  const children = [
    ...edges.flatMap(({ line, arrow, absent }): Shape[] => {
      const colour = absent ? palettes.light.danger : INK;
      const style = { fill: 'none', stroke: colour, lineWidth: 1.3, lineDash: absent ? [4, 3] : undefined };
      const head: Shape[] = arrow
        ? [{ type: 'path', shape: { pathData: arrow }, style: { fill: colour } }]
        : [];
      return [{ type: 'path', shape: { pathData: line }, style }, ...head];
    }),
    ...[...edges.flatMap(({ label }) => label ?? []), ...vertices].flatMap(chipShapes),
  ];
  return { type: 'group', ...corner, children };
}

export interface PictureAxis {
  xAxis: XAXisComponentOption;
  /** List it after the chart's own series. */
  pictures: CustomSeriesOption;
}

/** A category axis with a picture for each category, and its name too while there is room. */
export function pictureAxis(
  title: string,
  categories: { name?: string; pattern: Pattern }[],
  height = 36,
): PictureAxis {
  const named =
    categories.some(({ name }) => name) &&
    (categories.length <= MOST_NAMED_PICTURES ||
      categories.every(({ name = '' }) => name.length <= SHORT_NAME));
  return {
    xAxis: {
      type: 'category',
      ...axisTitle(title),
      nameGap: height + GAP + (named ? 32 : 12),
      data: [...categories.keys()],
      axisLine: { onZero: false },
      axisLabel: {
        show: named,
        interval: 0,
        margin: height + GAP + 6,
        formatter: (_, at) => shorten(categories[at]?.name ?? '', 18),
      },
    },
    pictures: {
      type: 'custom',
      silent: true,
      clip: false,
      data: categories.map((_, at) => [at, 0]),
      renderItem({ coordSys, dataIndex }) {
        const grid = coordSys as unknown as Point & { width: number; height: number };
        const band = grid.width / categories.length;
        const width = Math.min(band * 0.8, 2 * height);
        const marks = pictureMarks(categories[dataIndex]!.pattern, { width, height });
        return marksGroup(marks, {
          x: grid.x + band * (dataIndex + 0.5) - width / 2,
          y: grid.y + grid.height + GAP,
        });
      },
    },
  };
}
