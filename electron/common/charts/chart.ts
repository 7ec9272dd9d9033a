import type { EChartsOption } from 'echarts';
import { palettes, type ThemeName } from './palette.ts';

/** A chart with no colours or size of its own, so that the window, a picture and a report all draw the same one. */
export interface ChartSpec {
  title: string;
  /** One line under the title: what is shown, and whether it is sampled. */
  caption?: string;
  /** A tooltip's `formatter` function returns plain text, in lines. */
  option: EChartsOption;
}

export const CHART_FONT = 'system-ui, Segoe UI, Roboto, Arial, sans-serif';
const HEADING_HEIGHT = 56;

/** Puts an axis's name beside its middle. */
export function axisTitle(name: string): { name: string; nameLocation: 'middle'; nameGap: number } {
  return { name, nameLocation: 'middle', nameGap: 30 };
}

/** The second argument of `echarts.init`. */
export function chartTheme(theme: ThemeName): Record<string, unknown> {
  const { series, heat, text, muted, border, surface } = palettes[theme];
  const axis = {
    axisLine: { lineStyle: { color: border } },
    axisTick: { show: false },
    axisLabel: { color: muted, hideOverlap: true },
    nameTextStyle: { color: muted },
    splitLine: { lineStyle: { color: border, opacity: 0.7 } },
  };
  return {
    color: series,
    gradientColor: heat,
    backgroundColor: 'transparent',
    textStyle: { fontFamily: CHART_FONT, color: text },
    title: { textStyle: { color: text, fontSize: 15 }, subtextStyle: { color: muted } },
    legend: { textStyle: { color: text }, inactiveColor: muted },
    tooltip: { backgroundColor: surface, borderColor: border, textStyle: { color: text, fontSize: 12 } },
    bar: { barMaxWidth: 56, label: { color: muted } },
    categoryAxis: axis,
    valueAxis: axis,
    logAxis: axis,
    timeAxis: axis,
  };
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** ECharts takes what a formatter function returns as HTML; it escapes the rest itself. */
function withPlainTooltip<T extends object>(owner: T): T {
  const { tooltip } = owner as { tooltip?: { formatter?: unknown } };
  const format = tooltip?.formatter;
  if (typeof format !== 'function') return owner;
  const formatter = (point: unknown): string => escapeHtml(String(format(point))).replaceAll('\n', '<br>');
  return { ...owner, tooltip: { ...tooltip, formatter } };
}

/** The option for the window, which shows the title itself. `inset` is room to leave at the top. */
export function windowOption({ title, caption, option }: ChartSpec, inset = 0): EChartsOption {
  const top = inset + (option.legend ? 36 : 24);
  const right = option.visualMap ? 64 : 24;
  return withPlainTooltip<EChartsOption>({
    animation: false,
    aria: { enabled: true, label: { description: [title, caption].filter(Boolean).join('. ') } },
    ...(option.xAxis && { grid: { left: 16, right, top, bottom: 12, outerBoundsMode: 'same' } }),
    ...option,
    ...(Array.isArray(option.grid) && { grid: option.grid.map((one) => ({ top, ...one })) }),
    ...(option.legend && { legend: { top: inset + 4, right: 16, ...option.legend } }),
    ...(option.parallel && { parallel: { top: inset + 40, ...option.parallel } }),
    tooltip: { confine: true, ...option.tooltip },
    series: [option.series ?? []].flat().map(withPlainTooltip),
  });
}

/** The option for a picture that stands alone, with its title and a background. Draw it in the light theme. */
export function pictureOption(spec: ChartSpec): EChartsOption {
  const option = windowOption(spec, HEADING_HEIGHT);
  return {
    ...option,
    // A picture is taken at once, so no series may be left for later frames.
    series: [option.series ?? []].flat().map((series) => ({ ...series, progressive: 0 })),
    backgroundColor: palettes.light.surface,
    title: { text: spec.title, subtext: spec.caption, left: 12, top: 10, itemGap: 12 },
  };
}
