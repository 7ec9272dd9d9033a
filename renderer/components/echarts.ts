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

/** The first chart takes several times as long as any other, so small unseen ones go first, while the window is idle. */
export function warmUpCharts(): void {
  const types = ['bar', 'line', 'scatter'] as const;
  for (const [at, type] of types.entries()) {
    requestIdleCallback(() => {
      const renderer = at === 0 ? 'svg' : 'canvas';
      const chart = init(document.createElement('div'), null, { renderer, width: 200, height: 200 });
      const axes = { xAxis: { type: 'category', name: 'x' }, yAxis: { name: 'y' } } as const;
      chart.setOption(
        windowOption({
          title: type,
          option: { ...axes, legend: {}, series: { type, name: type, data: [1, 2] } },
        }),
      );
      chart.dispose();
    });
  }
}

/** The bytes of a picture file, the same whatever the window's size and theme. */
export function drawPicture(spec: ChartSpec, format: PictureFormat, height: number): Uint8Array<ArrayBuffer> {
  const chart = init(document.createElement('div'), chartTheme('light'), {
    renderer: format === 'svg' ? 'svg' : 'canvas',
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
