// Saves a small graph that is drawn as SVG in the page. A file has no style sheet, so each shape takes its look with it.
import type { Swatch } from '../../../electron/common/charts/palette.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { palette } from '../../theme.ts';

const LOOKS =
  'fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity paint-order font-family font-size font-weight text-anchor dominant-baseline';
const [MARGIN, LEGEND_HEIGHT, PIXEL_RATIO] = [24, 28, 3];

function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function standalone(drawing: SVGSVGElement, swatches: Swatch[]): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  drawing.querySelectorAll('*').forEach((element, at) => {
    const style = getComputedStyle(element);
    for (const name of ['class', 'style']) copies[at]!.removeAttribute(name);
    for (const name of LOOKS.split(' ')) copies[at]!.setAttribute(name, style.getPropertyValue(name));
  });
  const box = drawing.getBBox();
  const [x, y, width] = [box.x - MARGIN, box.y - MARGIN, box.width + 2 * MARGIN];
  const height = box.height + 2 * MARGIN + (swatches.length > 0 ? LEGEND_HEIGHT : 0);
  const { surface, text } = palette.value;
  const legend = shape(
    'text',
    {
      x: x + width / 2,
      y: y + height - MARGIN / 2,
      fill: text,
      'text-anchor': 'middle',
      'font-size': 12,
      'font-family': getComputedStyle(drawing).fontFamily,
    },
    ...swatches.flatMap(({ name, colour }) => [shape('tspan', { fill: colour, dx: 12 }, '● '), name]),
  );
  const ground = shape('rect', { x, y, width, height, fill: surface });
  const whole = shape(
    'svg',
    { width, height, viewBox: [x, y, width, height].join(' ') },
    ground,
    ...copy.children,
    legend,
  );
  return new XMLSerializer().serializeToString(whole);
}

async function rasterised(svg: string): Promise<Uint8Array<ArrayBuffer>> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PIXEL_RATIO * image.width, PIXEL_RATIO * image.height);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

export async function saveDrawing(
  drawing: SVGSVGElement,
  name: string,
  format: 'png' | 'svg',
  swatches: Swatch[],
): Promise<void> {
  const svg = standalone(drawing, swatches);
  const bytes = format === 'png' ? await rasterised(svg) : new TextEncoder().encode(svg);
  const file = await api.export.saveChart({ name, format, bytes });
  if (file) notify(`Saved ${file}`);
}
