import type { ScatterSeriesOption } from 'echarts/charts';
import type { ChartSpec } from '../../../electron/common/charts/chart.ts';
import type { Palette } from '../../../electron/common/charts/palette.ts';
import { shorten } from '../../../electron/analyses/mining/pattern/marks.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { ItemMap, MapPoint } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { detailsOf } from './describe.ts';
import type { ColourGroup } from './map-colours.ts';

/** The axes' reach: the points lie within 1, and their labels need a margin. */
export const REACH = 1.1;
const LONGEST_LABEL = 26;
/** As shares of the largest dot, from the least rated items to the most. */
const DOT_SIZES = [0.42, 0.62, 0.9];
/** Labels stay this far apart, as shares of the view's width and height. */
const LABEL_ROOM = { x: 0.27, y: 0.11 };

export type MapView = Record<'x' | 'y', [from: number, to: number]>;
export const wholeView: MapView = { x: [-REACH, REACH], y: [-REACH, REACH] };

export interface MapScene {
  /** What an item's training entries are called. */
  counted: string;
  map: ItemMap;
  groups: ColourGroup[];
  view: MapView;
  selected?: MapPoint;
  similar: MapPoint[];
  palette: Palette;
}

/** A dot, as a click or a tooltip names it. */
interface Mark {
  seriesIndex?: number;
  dataIndex: number;
}

export interface MapChart extends ChartSpec {
  pointAt(mark: Mark): MapPoint;
}

/** A series, with the point behind each of its dots. */
interface Layer {
  members: MapPoint[];
  series: ScatterSeriesOption;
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

export function mapChart({ map, groups, view, selected, similar, palette, counted }: MapScene): MapChart {
  const { points, trainedItems } = map;
  const zoom = (2 * REACH) / (view.x[1] - view.x[0]);
  const largest = Math.min(16, (22 * zoom ** 0.4) / Math.max(1.4, Math.log10(points.length) - 1.4));
  const stepOf = ({ ratings }: MapPoint): number =>
    Math.min(DOT_SIZES.length - 1, Math.floor(DOT_SIZES.length * Math.sqrt(ratings / points[0]!.ratings)));
  const sizeOf = (point: MapPoint): number => largest * DOT_SIZES[stepOf(point)]!;
  // ECharts draws a large series as one shape, many times faster than its dots singly, but only in one size.
  const dots = groups.flatMap(({ name, colour, points: coloured, isRest }) => {
    const bySize = Map.groupBy(coloured, stepOf);
    // A group with no points still stands in the legend.
    return (bySize.size > 0 ? [...bySize.values()] : [[]]).map((members): Layer => ({
      members,
      series: {
        type: 'scatter',
        name,
        z: isRest ? 1 : 2,
        large: true,
        largeThreshold: 1,
        progressive: 0,
        data: members.map(({ x, y }) => [x, y]),
        symbolSize: members[0] ? sizeOf(members[0]) : 0,
        itemStyle: { color: colour, opacity: isRest ? 0.35 : 0.8 },
      },
    }));
  });
  const rings = (members: MapPoint[], borderWidth: number): Layer => ({
    members,
    series: {
      type: 'scatter',
      z: 3,
      data: members.map((point) => ({
        value: [point.x, point.y],
        symbolSize: sizeOf(point) + 3 * borderWidth,
      })),
      itemStyle: { color: 'transparent', borderColor: palette.text, borderWidth, opacity: 1 },
    },
  });
  const layers = [...dots, rings(similar, 1), rings(selected ? [selected] : [], 2.5)];
  const pointAt = ({ seriesIndex, dataIndex }: Mark): MapPoint => layers[seriesIndex!]!.members[dataIndex]!;
  const labels: ScatterSeriesOption = {
    type: 'scatter',
    z: 4,
    silent: true,
    data: labelled([...(selected ? [selected] : []), ...similar, ...points], view).map((point) => ({
      name: shorten(point.name, LONGEST_LABEL),
      value: [point.x, point.y],
      symbolSize: sizeOf(point),
      label: { align: alignmentOf(point, view) },
    })),
    itemStyle: { color: 'transparent', opacity: 1 },
    label: {
      show: true,
      position: 'top',
      fontSize: 11,
      color: palette.text,
      backgroundColor: `${palette.surface}d9`,
      padding: [1, 3],
      borderRadius: 3,
      formatter: ({ name }) => name,
    },
  };
  const axis = { type: 'value', show: false, min: -REACH, max: REACH } as const;
  const caption =
    points.length < trainedItems
      ? `A sample: the ${formatCount(points.length)} most popular of ${formatCount(trainedItems)} trained items.`
      : `All ${formatCount(trainedItems)} trained items.`;
  return {
    title: 'Item map',
    caption,
    pointAt,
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
        formatter(mark) {
          const point = pointAt([mark].flat()[0]!);
          return `${point.name}\n${detailsOf(point, counted)}`;
        },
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
      series: [...layers.map(({ series }) => series), labels],
    },
  };
}
