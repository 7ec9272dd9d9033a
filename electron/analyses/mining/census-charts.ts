import { formatRandomCount, formatZ, type Chance } from './chance.ts';
import { formatCompact, formatCount, phrase } from '../../common/format.ts';
import type { Pattern } from './pattern/pattern.ts';
import { categoryTooltip, labelledBars } from '../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../common/charts/chart.ts';
import { briefCount, logarithm, logScale } from '../../common/charts/log-scale.ts';
import { pictureAxis, type PictureAxis } from './pattern/series.ts';

const LABEL_ROOM = 0.5;

export interface CountedShape extends Partial<Chance> {
  name: string;
  /** For a name that is a code. */
  meaning?: string;
  pattern: Pattern;
  count: string;
}

/** Motifs or triads, as they are drawn and listed. */
export interface Census {
  title: string;
  /** What one shape is called. */
  noun: string;
  caption: string;
  /** What the z-scores are against, if there are any. */
  chance?: string;
  shapes: CountedShape[];
}

/** Three figures, so that a rare motif does not read as 0%. */
export function formatShare(count: string, total: string): string {
  if (count === '0') return '0%';
  const percent = 100 * 10 ** (logarithm(count) - logarithm(total));
  return `${Number(percent.toPrecision(3))}%`;
}

function shapeAxis({ noun, shapes }: Census): PictureAxis {
  return pictureAxis(`${noun}, sparsest first`, shapes);
}

function describe(shape: CountedShape): string[] {
  const lines = [
    phrase(shape.name, shape.meaning?.toLowerCase()),
    `${formatCount(shape.count)} induced subgraphs`,
  ];
  if (shape.mean === undefined) return lines;
  const score =
    shape.z === null ? 'No z-score: every random graph has the same count' : `z = ${formatZ(shape.z)}`;
  return [...lines, `${formatRandomCount(shape)} in random graphs`, score];
}

function countChart(census: Census): ChartSpec {
  const { shapes } = census;
  const { xAxis, pictures } = shapeAxis(census);
  const logarithms = shapes.map(({ count }) => logarithm(count));
  const { yAxis, heightOf } = logScale('Induced subgraphs', logarithms);
  const bars = shapes.map(({ count }, at) => ({ value: heightOf(logarithms[at]!), text: briefCount(count) }));
  return {
    title: census.title,
    caption: census.caption,
    option: {
      tooltip: categoryTooltip((at) => describe(shapes[at]!)),
      xAxis,
      yAxis,
      series: [labelledBars('Count', bars), pictures],
    },
  };
}

function zScoreChart(census: Census): ChartSpec {
  const { shapes } = census;
  const { xAxis, pictures } = shapeAxis(census);
  // Scores run from under 1 to thousands on either side of 0, so bars grow by their logarithms away from it.
  const heightOf = (z: number): number => Math.sign(z) * Math.log10(1 + Math.abs(z));
  const bars = shapes.map(({ z }) => ({ value: heightOf(z ?? 0), text: formatZ(z) }));
  const heights = [0, ...bars.map(({ value }) => value)];
  const [min, max] = [Math.min(...heights) - LABEL_ROOM, Math.max(...heights) + LABEL_ROOM];
  const powers = Array.from({ length: Math.floor(Math.max(-min, max)) }, (_, at) => 10 ** (at + 1));
  const ticks = [0, ...[2, ...powers].flatMap((z) => [heightOf(z), heightOf(-z)])].filter(
    (tick) => min <= tick && tick <= max,
  );
  const gaps = shapes.some(({ z }) => z === null) ? ' A dash: they all had the same count.' : '';
  return {
    title: `${census.noun}s against chance`,
    caption: `Above 0 is commoner than in ${census.chance}.${gaps}`,
    option: {
      tooltip: categoryTooltip((at) => describe(shapes[at]!)),
      xAxis,
      yAxis: {
        type: 'value',
        ...axisTitle('z-score (log scale)'),
        min,
        max,
        axisTick: { customValues: ticks },
        axisLabel: {
          customValues: ticks,
          formatter: (tick) => `${tick < 0 ? '−' : ''}${formatCompact(Math.round(10 ** Math.abs(tick) - 1))}`,
        },
      },
      series: [labelledBars('z-score', bars), pictures],
    },
  };
}

export function censusCharts(census: Census): ChartSpec[] {
  return [countChart(census), ...(census.chance ? [zScoreChart(census)] : [])];
}
