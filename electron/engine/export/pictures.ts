// Charts drawn with no window. Both libraries are large, so each is loaded when it is first needed.
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { chartTheme, pictureOption, type ChartSpec } from '../../common/charts/chart.ts';
import { datasetCharts } from '../../common/charts/dataset.ts';
import type { Dataset } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import { profileDataset } from '../datasets/profile.ts';
import { requireNative } from '../../system/package-root.ts';

export const PIXEL_RATIO = 2;
/** The rasteriser knows no "system-ui", and takes the first of these that is installed. */
const INSTALLED_FONTS = 'Segoe UI, Helvetica Neue, Roboto, Arial, Noto Sans, Liberation Sans, DejaVu Sans';

export function chartsOfDataset(dataset: Dataset, cancel: CancelFlag): ChartSpec[] {
  return datasetCharts(dataset.record, profileDataset(dataset, cancel));
}

export async function drawSvg(
  spec: ChartSpec,
  { width, height } = { width: 960, height: 540 },
): Promise<string> {
  const { init } = await import('echarts');
  const chart = init(null, chartTheme('light'), { renderer: 'svg', ssr: true, width, height });
  try {
    chart.setOption(pictureOption(spec));
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}

export async function drawPng(spec: ChartSpec): Promise<Uint8Array> {
  return pngOf(await drawSvg(spec));
}

export function pngOf(picture: string): Uint8Array {
  const { Resvg } = requireNative<typeof import('@resvg/resvg-js')>('@resvg/resvg-js');
  const draw = (svg: string): ReturnType<InstanceType<typeof Resvg>['render']> =>
    new Resvg(svg.replaceAll('system-ui', INSTALLED_FONTS), {
      fitTo: { mode: 'zoom', value: PIXEL_RATIO },
      logLevel: 'off',
    }).render();
  const letter =
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><text y="12" font-family="system-ui">W</text></svg>';
  if (!draw(letter).pixels.some(Boolean)) {
    throw new InputError(
      'A PNG needs a font for its labels, and this machine has none. Install one, or export SVG.',
    );
  }
  return draw(picture).asPng();
}
