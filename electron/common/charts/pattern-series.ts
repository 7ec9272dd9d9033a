// Pictures of patterns inside a chart, so that they reach exported files and reports too.
import type { CustomSeriesOption, CustomSeriesRenderItemReturn, XAXisComponentOption } from 'echarts';
import type { Pattern } from '../pattern/pattern.ts';
import { axisTitle, CHART_FONT } from './chart.ts';
import type { Point } from './graph-layout.ts';
import { palettes } from './palette.ts';
import { layOutPattern, pictureMarks, shorten, TAG, type PatternMarks, type Tag } from './pattern-marks.ts';

type Group = NonNullable<CustomSeriesRenderItemReturn> & { type: 'group' };
type Shape = Group['children'][number];

/** Reads on a light and on a dark background. */
const INK = '#76818e';
const MOST_NAMED_PICTURES = 8;
const GAP = 8;

function words({ x, y }: Point, text: string, fill: string): Shape {
  const font = `${TAG.fontSize}px ${CHART_FONT}`;
  return { type: 'text', z2: 1, style: { x, y, text, fill, font, align: 'center', verticalAlign: 'middle' } };
}

function tagShapes(tag: Tag): Shape[] {
  const { x, y, width, colour, text } = tag;
  const shape = { x: x - width / 2, y: y - TAG.height / 2, width, height: TAG.height, r: TAG.height / 2 };
  return [{ type: 'rect', shape, style: { fill: colour } }, words(tag, text, TAG.ink)];
}

export function marksGroup({ vertices, edges }: PatternMarks, corner: Point): Group {
  const { accent, danger, surface } = palettes.light;
  const children = [
    ...edges.flatMap(({ line, arrow, absent }): Shape[] => {
      const colour = absent ? danger : INK;
      const style = { fill: 'none', stroke: colour, lineWidth: 1.3, lineDash: absent ? [4, 3] : undefined };
      const head: Shape[] = arrow
        ? [{ type: 'path', shape: { pathData: arrow }, style: { fill: colour } }]
        : [];
      return [{ type: 'path', shape: { pathData: line }, style }, ...head];
    }),
    ...vertices.flatMap(({ x, y, radius, name }): Shape[] => [
      { type: 'circle', shape: { cx: x, cy: y, r: radius }, style: { fill: name ? accent : INK } },
      ...(name ? [words({ x, y }, name, surface)] : []),
    ]),
    ...[...edges, ...vertices].flatMap(({ tag }) => (tag ? tagShapes(tag) : [])),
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
  const named = categories.length <= MOST_NAMED_PICTURES && categories.some(({ name }) => name);
  const layouts = categories.map(({ pattern }) => layOutPattern(pattern));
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
        const width = Math.min(band - GAP, 2 * height);
        const marks = pictureMarks(categories[dataIndex]!.pattern, { width, height }, layouts[dataIndex]);
        return marksGroup(marks, {
          x: grid.x + band * (dataIndex + 0.5) - width / 2,
          y: grid.y + grid.height + GAP,
        });
      },
    },
  };
}
