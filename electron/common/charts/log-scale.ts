// Bars are drawn by their logarithms, which a count too large for a double still has. Each stands on a floor
// just under the lowest tick, so that a count of 1 shows and a count of 0 has no bar.
import type { YAXisComponentOption } from 'echarts';
import { formatCompact, formatCount } from '../format.ts';
import { axisTitle } from './chart.ts';

const FLOOR = 0.25;
const MOST_TICKS = 8;

export function briefCount(count: string): string {
  const value = Number(count);
  if (!Number.isFinite(value)) return `${count[0]}.${count[1]}e+${count.length - 1}`;
  // "578K" fits over a narrow bar, where "577.8K" does not.
  return formatCompact(count.length % 3 === 0 && value < 1e15 ? Number(value.toPrecision(3)) : value);
}

/** For a list: exact while that is short. */
export function listedCount(count: string): string {
  return count.length < 7 ? formatCount(count) : briefCount(count);
}

/** To base 10, of a count in decimal. −∞ for 0. */
export function logarithm(count: string): number {
  return count.length + Math.log10(Number(`0.${count}`));
}

export interface LogScale {
  yAxis: YAXisComponentOption;
  /** The value to give a bar, from its logarithm. */
  heightOf(logarithm: number): number;
}

export function logScale(title: string, logarithms: number[]): LogScale {
  const known = logarithms.filter(Number.isFinite);
  const lowest = Math.floor(Math.min(0, ...known) + 1e-9);
  const decades = Math.floor(Math.max(lowest, ...known) + 1e-9) + 1 - lowest;
  const step = Math.ceil(decades / MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil(decades / step) + 1 }, (_, tick) => FLOOR + tick * step);
  return {
    heightOf: (value) => (Number.isFinite(value) ? FLOOR + value - lowest : 0),
    yAxis: {
      type: 'value',
      ...axisTitle(`${title} (log scale)`),
      min: 0,
      max: ticks.at(-1),
      axisTick: { customValues: ticks },
      axisLabel: {
        customValues: ticks,
        formatter(tick) {
          const power = Math.round(tick - FLOOR) + lowest;
          return power < 0 ? String(Number(`1e${power}`)) : briefCount(`1${'0'.repeat(power)}`);
        },
      },
    },
  };
}
