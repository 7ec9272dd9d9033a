// Only the parts of ECharts that are used get bundled. A feature that needs another calls `use` itself.
import type { EChartsOption } from 'echarts';
import { BarChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  AriaComponent,
  GridComponent,
  LegendComponent,
  TitleComponent,
  TooltipComponent,
} from 'echarts/components';
import { init, use, type Payload } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import {
  chartTheme,
  pictureOption,
  windowOption,
  type ChartSpec,
} from '../../electron/common/charts/chart.ts';

use([BarChart, LineChart, ScatterChart]);
use([AriaComponent, GridComponent, LegendComponent, TitleComponent, TooltipComponent]);
use([CanvasRenderer, SVGRenderer]);

export type PictureFormat = 'png' | 'svg';

const PICTURE_WIDTH = 960;
const LEAST_PICTURE_HEIGHT = 540;

/**
 * Draws a small unseen chart while the window is idle. ECharts' code is compiled as it first runs, so the first chart
 * of a kind takes several times as long as the next.
 */
export function warmUpChart(option: EChartsOption, renderer: 'svg' | 'canvas' = 'svg'): void {
  requestIdleCallback(() => {
    const chart = init(document.createElement('div'), chartTheme('light'), {
      renderer,
      width: 200,
      height: 200,
    });
    chart.setOption(windowOption({ title: '', option }));
    chart.dispose();
  });
}

// A little more each time, so that no step is long itself.
const axes = { xAxis: { type: 'category', name: 'x' }, yAxis: { name: 'y' } } as const;
warmUpChart({});
warmUpChart({ xAxis: { show: false }, yAxis: { show: false } });
warmUpChart(axes);
for (const type of ['bar', 'line'] as const)
  warmUpChart({ ...axes, legend: {}, series: { type, name: type, data: [1, 2] } });
warmUpChart({ ...axes, series: { type: 'scatter', data: [1, 2] } }, 'canvas');

/** The bytes of a picture file, the same whatever the window's size and theme. */
export function drawPicture(
  spec: ChartSpec,
  format: PictureFormat,
  height: number,
  adjustments: Payload[] = [],
): Uint8Array<ArrayBuffer> {
  const chart = init(document.createElement('div'), chartTheme('light'), {
    renderer: format === 'svg' ? 'svg' : 'canvas',
    width: PICTURE_WIDTH,
    height: Math.max(height, LEAST_PICTURE_HEIGHT),
  });
  try {
    chart.setOption(pictureOption(spec));
    for (const action of adjustments) chart.dispatchAction(action);
    if (format === 'svg') return new TextEncoder().encode(chart.renderToSVGString());
    const base64 = chart.getDataURL({ type: 'png', pixelRatio: 2 }).split(',')[1]!;
    return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  } finally {
    chart.dispose();
  }
}
