// Only the parts of ECharts that are used get bundled. A feature that needs another calls `use` itself.
import { BarChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  AriaComponent,
  GridComponent,
  LegendComponent,
  TitleComponent,
  TooltipComponent,
} from 'echarts/components';
import { init, use } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { chartTheme, pictureOption, type ChartSpec } from '../../electron/common/charts/chart.ts';

use([BarChart, LineChart, ScatterChart]);
use([AriaComponent, GridComponent, LegendComponent, TitleComponent, TooltipComponent]);
use([CanvasRenderer, SVGRenderer]);

export type PictureFormat = 'png' | 'svg';

const PICTURE_WIDTH = 960;
const LEAST_PICTURE_HEIGHT = 540;

/** The bytes of a picture file, the same whatever the window's size and theme. */
export function drawPicture(spec: ChartSpec, format: PictureFormat, height: number): Uint8Array<ArrayBuffer> {
  const chart = init(document.createElement('div'), chartTheme('light'), {
    renderer: format === 'svg' ? 'svg' : 'canvas',
    // At the picture's own ratio, ECharts would copy its canvas, where a heat map is only partly drawn as yet.
    devicePixelRatio: 1,
    width: PICTURE_WIDTH,
    height: Math.max(height, LEAST_PICTURE_HEIGHT),
  });
  try {
    chart.setOption(pictureOption(spec));
    if (format === 'svg') return new TextEncoder().encode(chart.renderToSVGString());
    const base64 = chart.getDataURL({ type: 'png', pixelRatio: 2 }).split(',')[1]!;
    return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  } finally {
    chart.dispose();
  }
}
