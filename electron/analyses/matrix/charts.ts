import type { DatasetRecord } from '../../common/dataset.ts';
import type { FactorError, HeatAxis, HeatMap } from '../../common/datasets/matrix-picture.ts';
import { formatCompact, formatCount, formatDecimal } from '../../common/format.ts';
import type { RunRecord } from '../../common/run.ts';
import { REFERENCE_COLOUR, curve, curvesOption, iterationAxis } from '../../common/charts/curves.ts';
import { axisTitle, type ChartSpec } from '../../common/charts/chart.ts';
import { shorten } from '../mining/pattern/marks.ts';
import { taskOf } from '../recommenders/recommenders.ts';
import { heading, nounsOf } from '../../common/datasets/words.ts';

/** For a map whose cells are all alike. Otherwise the theme gives the colours. */
const ONE_SHADE = '#26828e';
const LONGEST_NAME = 14;
const POSITION_TICKS = 6;

function wordsFor(
  dataset: DatasetRecord,
): Record<'rows' | 'columns' | 'entries' | 'mean' | 'sorted', string> {
  if (dataset.kind === 'graph')
    return {
      rows: 'Sources',
      columns: 'Targets',
      entries: 'Entries',
      mean: 'Mean weight',
      sorted: 'by falling degree',
    };
  const { isLog, user, item, value } = nounsOf(dataset);
  return {
    rows: heading(user),
    columns: heading(item),
    entries: isLog ? 'Pairs' : 'Ratings',
    mean: `Mean ${value.toLowerCase()}`,
    sorted: isLog ? 'busiest first' : 'most ratings first',
  };
}

function binSize({ edges }: HeatAxis): number {
  return (edges[1] ?? 1) - edges[0]!;
}

function describeBin(noun: string, { edges, names }: HeatAxis, bin: number): string {
  const [first, last] = [edges[bin]! + 1, edges[bin + 1]!];
  if (first === last) return `${noun.slice(0, -1)}: ${names[bin]}`;
  return `${noun} ${formatCount(first)} to ${formatCount(last)}, from ${names[bin]}`;
}

function tickLabels(axis: HeatAxis): string[] {
  if (binSize(axis) > 1) return axis.names.map((_, bin) => formatCount(axis.edges[bin]! + 1));
  return axis.names.map((name) => shorten(name, LONGEST_NAME));
}

function brief(value: number): string {
  return Math.abs(value) >= 1000 ? formatCompact(value) : String(Number(value.toPrecision(3)));
}

/** With `cellsPerFrame`, a window draws a large map a part at a time. */
export function heatMapChart(
  dataset: DatasetRecord,
  { order, measure, rows, columns, cells }: HeatMap,
  cellsPerFrame = 0,
): ChartSpec {
  const word = wordsFor(dataset);
  const shades = cells.map(({ count, mean }) => (measure === 'mean' ? mean! : Math.log10(count)));
  const least = shades.reduce((low, shade) => Math.min(low, shade), shades[0] ?? 0);
  const most = shades.reduce((high, shade) => Math.max(high, shade), shades[0] ?? 0);
  const marks = new Float64Array(3 * cells.length);
  cells.forEach(({ row, column }, at) => marks.set([column, row, shades[at]!], 3 * at));
  const label = (shade: number): string => brief(measure === 'mean' ? shade : 10 ** shade);
  const axis = (noun: string, bins: HeatAxis, rotate = 0): object => ({
    ...axisTitle(`${noun}, ${order === 'file' ? 'in file order' : word.sorted}`),
    data: tickLabels(bins),
    // Every name that fits is worth showing, but a few positions are enough.
    axisLabel: binSize(bins) > 1 ? { interval: Math.floor(bins.names.length / POSITION_TICKS) } : { rotate },
    splitLine: { show: false },
  });
  const block = `${formatCount(binSize(rows))} × ${formatCount(binSize(columns))}`;
  const shown = measure === 'mean' ? word.mean : `${word.entries}${least < most ? ' (log scale)' : ''}`;
  const part = [rows, columns].some(({ edges, length }) => edges.at(-1)! - edges[0]! < length);
  return {
    title: 'Matrix heat map',
    caption: `${shown} in each ${block === '1 × 1' ? 'cell' : `block of ${block}`}${part ? ', zoomed in' : '. Empty ones are blank'}.`,
    option: {
      tooltip: {
        formatter(point) {
          const { row, column, count, mean } = cells[[point].flat()[0]!.dataIndex]!;
          const means = mean === undefined ? [] : [`${word.mean}: ${brief(mean)}`];
          const place = [describeBin(word.rows, rows, row), describeBin(word.columns, columns, column)];
          return [...place, `${word.entries}: ${formatCount(count)}`, ...means].join('\n');
        },
      },
      xAxis: { type: 'category', ...axis(word.columns, columns, 90) },
      yAxis: { type: 'category', inverse: true, ...axis(word.rows, rows) },
      visualMap: {
        show: least < most,
        min: least < most ? least : most - 1,
        max: most,
        text: [label(most), label(least)],
        textStyle: { color: REFERENCE_COLOUR },
        hoverLink: false,
        right: 0,
        top: 'middle',
        itemWidth: 10,
        ...(least === most && { inRange: { color: [ONE_SHADE] } }),
      },
      series: {
        type: 'heatmap',
        progressive: cellsPerFrame,
        progressiveThreshold: cellsPerFrame,
        dimensions: ['column', 'row', 'shade'],
        // ECharts takes a flat typed array without looking into it, though its types do not say so here.
        data: marks as unknown as number[][],
      },
    },
  };
}

export function factorErrorChart(run: RunRecord, errors: FactorError[]): ChartSpec {
  const { parameters } = run;
  const implicit = taskOf(run) === 'ranking';
  // Without biases, no factors predict 0, whose error would flatten the rest of the curve.
  const shown = implicit || parameters.biases || errors.length < 3 ? errors : errors.slice(1);
  const pointsOf = (key: 'trainRmse' | 'testRmse'): (number | null)[][] =>
    shown.map((point) => [point.factors, point[key]]);
  const curves = [curve('Train', pointsOf('trainRmse'))];
  if (errors[0]?.testRmse !== null) curves.push(curve('Test', pointsOf('testRmse'), 'diamond'));
  const start = parameters.biases ? ' With none, the mean and the biases predict.' : '';
  return {
    title: 'Error left after each factor',
    caption: implicit
      ? 'How far the observed pairs score from 1, with the factors turned so that the strongest come first.'
      : `The factors are turned so that the strongest come first.${start}`,
    option: curvesOption({
      curves,
      step: 'Factors:',
      format: formatDecimal,
      xAxis: iterationAxis(errors.length - 1, 'Factors used'),
      yAxis: { type: 'value', ...axisTitle('RMSE'), scale: true },
    }),
  };
}
