import type { Motif } from './motif.ts';
import { formatCompact, formatCount } from '../../../common/format.ts';
import { patternOfEdges } from '../pattern/pattern.ts';
import type { RunRecord } from '../../../common/run.ts';
import { categoryTooltip, labelledBars } from '../../../common/charts/category-bars.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';
import { briefCount, logarithm, logScale } from '../../../common/charts/log-scale.ts';
import { pictureAxis, type PictureAxis } from '../pattern/series.ts';

const LABEL_ROOM = 0.5;

export function motifsOf({ result }: RunRecord): Motif[] {
  return (result?.motifs ?? []) as Motif[];
}

/** Three figures, so that a rare motif does not read as 0%. */
export function formatShare(count: string, total: string): string {
  if (count === '0') return '0%';
  const percent = 100 * 10 ** (logarithm(count) - logarithm(total));
  return `${Number(percent.toPrecision(3))}%`;
}

export function formatZ(z: Motif['z']): string {
  if (typeof z !== 'number') return '–';
  const size = Math.abs(z) < 100 ? Math.abs(z).toFixed(1) : formatCompact(Math.round(Math.abs(z)));
  return size === '0.0' ? size : `${z < 0 ? '−' : '+'}${size}`;
}

export function formatRandomCount({ mean = 0, deviation = 0 }: Motif): string {
  return `${formatCompact(mean)} ± ${formatCompact(deviation)}`;
}

function motifAxis(census: Motif[]): PictureAxis {
  const categories = census.map(({ name, edges }) => ({ name, pattern: patternOfEdges(edges) }));
  return pictureAxis('Motif, sparsest first', categories);
}

function describe(motif: Motif): string[] {
  const lines = [motif.name, `${formatCount(motif.count)} induced subgraphs`];
  if (motif.mean === undefined) return lines;
  const score =
    motif.z === null ? 'No z-score: every random graph has the same count' : `z = ${formatZ(motif.z)}`;
  return [...lines, `${formatRandomCount(motif)} in random graphs`, score];
}

export function censusChart(run: RunRecord): ChartSpec {
  const census = motifsOf(run);
  const { xAxis, pictures } = motifAxis(census);
  const logarithms = census.map(({ count }) => logarithm(count));
  const { yAxis, heightOf } = logScale('Induced subgraphs', logarithms);
  const bars = census.map(({ count }, at) => ({ value: heightOf(logarithms[at]!), text: briefCount(count) }));
  return {
    title: `Motifs of ${run.parameters.size} vertices`,
    caption: 'Each connected set of vertices is counted once, under the shape that all its edges make.',
    option: {
      tooltip: categoryTooltip((at) => describe(census[at]!)),
      xAxis,
      yAxis,
      series: [labelledBars('Count', bars), pictures],
    },
  };
}

/** Undefined for a census with no random graphs. */
export function zScoreChart(run: RunRecord): ChartSpec | undefined {
  const census = motifsOf(run);
  if (census[0]?.mean === undefined) return undefined;
  const { xAxis, pictures } = motifAxis(census);
  // Scores run from under 1 to thousands on either side of 0, so bars grow by their logarithms away from it.
  const heightOf = (z: number): number => Math.sign(z) * Math.log10(1 + Math.abs(z));
  const bars = census.map(({ z }) => ({ value: heightOf(z ?? 0), text: formatZ(z) }));
  const heights = [0, ...bars.map(({ value }) => value)];
  const [min, max] = [Math.min(...heights) - LABEL_ROOM, Math.max(...heights) + LABEL_ROOM];
  const powers = Array.from({ length: Math.floor(Math.max(-min, max)) }, (_, at) => 10 ** (at + 1));
  const ticks = [0, ...[2, ...powers].flatMap((z) => [heightOf(z), heightOf(-z)])].filter(
    (tick) => min <= tick && tick <= max,
  );
  const gaps = census.some(({ z }) => z === null) ? ' A dash: they all had the same count.' : '';
  return {
    title: 'Motifs against chance',
    caption: `Above 0 is commoner than in ${run.parameters.randomGraphs} random graphs with the same degrees.${gaps}`,
    option: {
      tooltip: categoryTooltip((at) => describe(census[at]!)),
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
