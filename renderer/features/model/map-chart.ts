import type { ScatterSeriesOption } from 'echarts/charts';
import type { ChartSpec } from '../../../electron/common/charts/chart.ts';
import type { Palette } from '../../../electron/common/charts/palette.ts';
import { shorten } from '../../../electron/common/charts/pattern-marks.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { ItemMap, MapPoint } from '../../../electron/common/recommenders/model-questions.ts';
import { detailsOf } from './describe.ts';
import type { ColourGroup } from './map-colours.ts';

/** The axes' reach: the points lie within 1, and their labels need a margin. */
export const REACH = 1.1;
const LONGEST_LABEL = 26;
/** Labels stay this far apart, as shares of the view's width and height. */
const LABEL_ROOM = { x: 0.27, y: 0.11 };

export type MapView = Record<'x' | 'y', [from: number, to: number]>;
export const wholeView: MapView = { x: [-REACH, REACH], y: [-REACH, REACH] };

export interface MapScene {
  map: ItemMap;
  groups: ColourGroup[];
  view: MapView;
  selected?: MapPoint;
  similar: MapPoint[];
  palette: Palette;
}

/** What a click on the chart gives as its `data`. */
export interface MapDatum {
  value: [number, number];
  point: MapPoint;
}

function datumOf(point: MapPoint): MapDatum {
  return { value: [point.x, point.y], point };
}

function pointOf(parameters: unknown): MapPoint {
  return (parameters as { data: MapDatum }).data.point;
}

/** A label near an edge runs inward from its point. */
function alignmentOf({ x }: MapPoint, { x: [from, to] }: MapView): 'left' | 'center' | 'right' {
  const margin = (LABEL_ROOM.x * (to - from)) / 2;
  return x < from + margin ? 'left' : x > to - margin ? 'right' : 'center';
}

/** Of those in view, as many as have room, the earlier first. */
function labelled(points: MapPoint[], view: MapView): MapPoint[] {
  const axes = ['x', 'y'] as const;
  const room = (axis: 'x' | 'y'): number => LABEL_ROOM[axis] * (view[axis][1] - view[axis][0]);
  const middleOf = (point: MapPoint, axis: 'x' | 'y'): number =>
    axis === 'y'
      ? point.y
      : point.x + { left: 0.5, center: 0, right: -0.5 }[alignmentOf(point, view)] * room('x');
  const chosen: MapPoint[] = [];
  for (const point of points) {
    const isInside =
      point.x > view.x[0] &&
      point.x < view.x[1] &&
      point.y > view.y[0] &&
      point.y < view.y[1] - room('y') / 2;
    const crowds = (other: MapPoint): boolean =>
      axes.every((axis) => Math.abs(middleOf(other, axis) - middleOf(point, axis)) < room(axis));
    if (isInside && !chosen.some(crowds)) chosen.push(point);
  }
  return chosen;
}

export function mapChart({ map, groups, view, selected, similar, palette }: MapScene): ChartSpec {
  const { points, trainedItems } = map;
  const zoom = (2 * REACH) / (view.x[1] - view.x[0]);
  const largest = Math.min(16, (22 * zoom ** 0.4) / Math.max(1.4, Math.log10(points.length) - 1.4));
  const sizeOf = ({ ratings }: MapPoint): number =>
    largest * (0.25 + 0.75 * Math.sqrt(ratings / points[0]!.ratings));
  const dots = groups.map(({ name, colour, points: members, isRest }): ScatterSeriesOption => ({
    type: 'scatter',
    name,
    z: isRest ? 1 : 2,
    progressive: 0,
    data: members.map(datumOf),
    symbolSize: (_, parameters) => sizeOf(pointOf(parameters)),
    itemStyle: { color: colour, opacity: isRest ? 0.35 : 0.8 },
  }));
  const rings = (members: MapPoint[], borderWidth: number): ScatterSeriesOption => ({
    type: 'scatter',
    z: 3,
    data: members.map(datumOf),
    symbolSize: (_, parameters) => sizeOf(pointOf(parameters)) + 3 * borderWidth,
    itemStyle: { color: 'transparent', borderColor: palette.text, borderWidth, opacity: 1 },
  });
  const labels: ScatterSeriesOption = {
    type: 'scatter',
    z: 4,
    silent: true,
    data: labelled([...(selected ? [selected] : []), ...similar, ...points], view).map((point) => ({
      ...datumOf(point),
      label: { align: alignmentOf(point, view) },
    })),
    symbolSize: (_, parameters) => sizeOf(pointOf(parameters)),
    itemStyle: { color: 'transparent', opacity: 1 },
    label: {
      show: true,
      position: 'top',
      fontSize: 11,
      color: palette.text,
      backgroundColor: `${palette.surface}d9`,
      padding: [1, 3],
      borderRadius: 3,

      formatter: (parameters) => shorten(pointOf(parameters).name, LONGEST_LABEL),
    },
  };
  const axis = { type: 'value', show: false, min: -REACH, max: REACH } as const;
  const caption =
    points.length < trainedItems
      ? `A sample: the ${formatCount(points.length)} most rated of ${formatCount(trainedItems)} trained items.`
      : `All ${formatCount(trainedItems)} trained items.`;
  return {
    title: 'Item map',
    caption,
    option: {
      legend: {
        type: 'scroll',
        left: 0,
        itemWidth: 9,
        itemHeight: 9,
        data: groups.map(({ name }) => name),
        pageTextStyle: { color: palette.muted },
      },
      tooltip: {
        formatter: (parameters) => `${pointOf(parameters).name}\n${detailsOf(pointOf(parameters))}`,
      },
      xAxis: axis,
      yAxis: axis,
      dataZoom: (['x', 'y'] as const).map((id) => ({
        id,
        type: 'inside',
        [`${id}AxisIndex`]: 0,
        filterMode: 'none',
        minSpan: 0.5,
        start: (50 * (view[id][0] + REACH)) / REACH,
        end: (50 * (view[id][1] + REACH)) / REACH,
      })),
      series: [...dots, rings(similar, 1), rings(selected ? [selected] : [], 2.5), labels],
    },
  };
}
