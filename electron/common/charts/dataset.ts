import type { DatasetRecord } from '../dataset.ts';
import {
  formatTime,
  type Activity,
  type Bin,
  type DatasetProfile,
  type DegreeProfile,
} from '../datasets/profile.ts';
import { heading, nounsOf } from '../datasets/words.ts';
import { formatCompact, formatCount, formatPercent, formatQuantity } from '../format.ts';
import { categoryTooltip } from './category-bars.ts';
import { axisTitle, type ChartSpec } from './chart.ts';

/** So that the few in a long tail still show beside the many. */
const LEAST_BAR_HEIGHT = 2;

type Words = { title: string; x: string; y: string };

function degreeWords(dataset: DatasetRecord, domain: DegreeProfile['domain']): Words {
  if (domain === 'vertices') return { title: 'Degree distribution', x: 'Neighbours', y: 'Vertices' };
  const { isLog, user, item, ofUser, ofItem } = nounsOf(dataset);
  const [own, counted, verb] = domain === 'users' ? [user, ofUser, 'given'] : [item, ofItem, 'received'];
  return {
    title: `${heading(counted)} per ${own}`,
    x: isLog ? `Different ${counted}s` : `${heading(counted)} ${verb}`,
    y: heading(own),
  };
}

function valueWords(dataset: DatasetRecord): Words {
  const { value, row } = dataset.kind === 'graph' ? { value: 'Weight', row: 'row' } : nounsOf(dataset);
  return { title: `${value} histogram`, x: value, y: heading(row) };
}

function histogram(bins: Bin[], axes: Words, label: (bin: Bin) => string): ChartSpec['option'] {
  const labels = bins.map(label);
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  return {
    tooltip: categoryTooltip((at) => [
      `${axes.x}: ${labels[at]}`,
      `${axes.y}: ${formatCount(bins[at]!.count)} (${formatPercent(bins[at]!.count / total)})`,
    ]),
    xAxis: {
      type: 'category',
      ...axisTitle(axes.x),
      data: labels,
      axisLabel: { rotate: labels.some((label) => label.length > 5) ? 35 : 0 },
    },
    yAxis: { type: 'value', ...axisTitle(axes.y), minInterval: 1, axisLabel: { formatter: formatCompact } },
    series: {
      type: 'bar',
      name: axes.y,
      barCategoryGap: '12%',
      barMinHeight: LEAST_BAR_HEIGHT,
      data: bins.map(({ count }) => count || null),
    },
  };
}

function spanning(edge: (value: number) => string): (bin: Bin) => string {
  return ({ from, to }) => (from === to ? edge(from) : `${edge(from)}${from < 0 ? ' to ' : '–'}${edge(to)}`);
}

function valueChart(
  words: Words,
  { least, most, scale, bins }: NonNullable<DatasetProfile['values']>,
): ChartSpec {
  const rounded = (value: number): string => String(Number(value.toPrecision(12)));
  const brief = (value: number): string => (value >= 1000 ? formatCompact(value) : rounded(value));
  const grouped = (value: number): string =>
    Number.isSafeInteger(value) ? formatCount(value) : String(value);
  const label = spanning({ exact: String, linear: rounded, log: brief }[scale]);
  return {
    title: words.title,
    caption: `From ${grouped(least)} to ${grouped(most)}${scale === 'log' ? ', on a log scale' : ''}.`,
    option: histogram(bins, words, (bin) => (scale === 'log' && bin.from < 0 ? 'Below 0' : label(bin))),
  };
}

function degreeChart(words: Words, { least, median, mean, most, bins }: DegreeProfile): ChartSpec {
  return {
    title: words.title,
    caption: `From ${formatCount(least)} to ${formatCount(most)}; median ${formatCount(median)}, mean ${mean.toFixed(1)}.`,
    option: histogram(bins, words, spanning(formatCount)),
  };
}

export function activityTitle(dataset: DatasetRecord): string {
  return `${heading(nounsOf(dataset).row)} over time`;
}

function activityChart(dataset: DatasetRecord, { unit, bins, outside }: Activity): ChartSpec {
  const words = {
    title: activityTitle(dataset),
    x: dataset.plainTimes ? 'Time' : 'From (UTC)',
    y: heading(nounsOf(dataset).row),
  };
  const option = histogram(bins, words, ({ from }) => formatTime(from, dataset));
  const left = outside > 0 ? ` Left out, with a stray time or none: ${formatQuantity(outside, 'row')}.` : '';
  return {
    title: words.title,
    caption: `A bar for each ${unit}.${left}`,
    option: { ...option, xAxis: { ...option.xAxis, axisLabel: {} } },
  };
}

/** Those of the distributions, known without reading the rows. */
export function datasetChartTitles(dataset: DatasetRecord): string[] {
  const values = dataset.hasValue ? [valueWords(dataset).title] : [];
  if (dataset.kind === 'graph') return [degreeWords(dataset, 'vertices').title, ...values];
  return [...values, degreeWords(dataset, 'users').title, degreeWords(dataset, 'items').title];
}

export function datasetCharts(
  dataset: DatasetRecord,
  { values, degrees, activity }: DatasetProfile,
): ChartSpec[] {
  const histograms = values ? [valueChart(valueWords(dataset), values)] : [];
  const distributions = degrees.map((degree) => degreeChart(degreeWords(dataset, degree.domain), degree));
  if (dataset.kind === 'graph') return [...distributions, ...histograms];
  const history = activity ? [activityChart(dataset, activity)] : [];
  return nounsOf(dataset).isLog
    ? [...history, ...histograms, ...distributions]
    : [...histograms, ...distributions, ...history];
}
