// A scene as a picture for a slide: 16 by 9, with its title and its legend.
import stringWidth from 'string-width';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { CHART_FONT } from '../../../common/charts/chart.ts';
import { palettes, type Legend, type Palette } from '../../../common/charts/palette.ts';
import { formatCount } from '../../../common/format.ts';
import { Camera } from '../../../common/pictures/camera.ts';
import { placeLabels } from '../../../common/pictures/labels.ts';
import type { Picture } from '../../../common/pictures/picture.ts';
import { describeScene, LEAST_RIMMED, type Scene } from '../../../common/pictures/scene.ts';
import { escapeMarkup } from '../markup.ts';
import { PIXEL_RATIO } from '../pictures.ts';
import { bitmapOf } from './bitmap.ts';

const [WIDTH, HEIGHT, HEADING, MARGIN] = [1280, 720, 58, 24];
const [LETTER, LINE] = [12, 20];
const WIDEST_NAME = 190;

export interface SvgOptions {
  title: string;
  picture: Picture;
  /** With more edges than this, they and the lesser vertices are a bitmap. */
  mostLines: number;
  cancel: CancelFlag;
}

const short = (value: number): number => Math.round(10 * value) / 10;

/** No font is at hand, so this is about the most that a sans-serif face takes. */
function widthOf(text: string, size = LETTER): number {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return (
    size *
    (0.63 * stringWidth(text) +
      0.12 * count(/\p{Lu}/gu) +
      0.3 * count(/[mwMW@%]/g) -
      0.25 * count(/[iljtf.,:' ]/g))
  );
}

function text(words: string, x: number, y: number, attributes = ''): string {
  return `<text x="${short(x)}" y="${short(y)}"${attributes}>${escapeMarkup(words)}</text>`;
}

function cutTo(words: string, width: number, size?: number): string {
  if (widthOf(words, size) <= width) return words;
  const letters = [...words].slice(0, width);
  while (widthOf(`${letters.join('')}…`, size) > width) letters.pop();
  return `${letters.join('')}…`;
}

function legendPanel(legends: Legend[], { muted }: Palette): { width: number; parts: string[] } {
  const widths = legends.flatMap(({ title, range = '', swatches }) => [
    Math.min(WIDEST_NAME, widthOf(title, 13)),
    widthOf(range),
    ...swatches.map(
      ({ name, count = 0 }) => 34 + Math.min(WIDEST_NAME, widthOf(name)) + widthOf(formatCount(count)),
    ),
  ]);
  const width = widths.length > 0 ? Math.ceil(Math.max(...widths)) + MARGIN : 0;
  const [left, parts] = [WIDTH - width, [] as string[]];
  let y = HEADING + LINE;
  for (const { title, range, swatches, ofLines } of legends) {
    parts.push(text(cutTo(title, WIDEST_NAME, 13), left, (y += LINE), ' font-size="13" font-weight="600"'));
    if (range) parts.push(text(range, left, (y += LINE)));
    for (const { name, colour, count = 0 } of swatches) {
      const tall = ofLines ? 3 : 11;
      y += LINE;
      parts.push(
        `<rect x="${left}" y="${y - 4 - tall / 2}" width="11" height="${tall}" rx="${tall / 2}" fill="${colour}"/>`,
        text(cutTo(name, WIDEST_NAME), left + 18, y),
        text(formatCount(count), WIDTH - MARGIN, y, ` text-anchor="end" fill="${muted}"`),
      );
    }
    y += LINE / 2;
  }
  return { width, parts };
}

function lines(scene: Scene, camera: Camera, points: Float32Array): string[] {
  const { ends, edgeFills, strengths, widths, arrows, colours, radii } = scene;
  const [look, scale] = [camera.edgeLook(scene), camera.discScale(scene)];
  const line = (edge: number): string => {
    const [a, b] = [ends[2 * edge]!, ends[2 * edge + 1]!];
    const [fromX, fromY, x, y] = [points[2 * a]!, points[2 * a + 1]!, points[2 * b]!, points[2 * b + 1]!];
    const shaft = `<line x1="${short(fromX)}" y1="${short(fromY)}" x2="${short(x)}" y2="${short(y)}"/>`;
    if (!arrows?.[edge]) return shaft;
    const turn = short((Math.atan2(y - fromY, x - fromX) * 180) / Math.PI);
    return `${shaft}<path stroke="none" transform="translate(${short(x)} ${short(y)}) rotate(${turn})" d="M${-short(scale * radii[b]!)} 0l-8 3v-6z"/>`;
  };
  const styled = new Map<string, string>();
  strengths.forEach((strength, edge) => {
    const [colour, opacity] = [
      colours[edgeFills[edge]!],
      Math.min(1, 1.2 ** Math.round(Math.log(look.opacity * strength) / Math.log(1.2))).toFixed(3),
    ];
    const style = `stroke="${colour}" fill="${colour}" stroke-opacity="${opacity}" fill-opacity="${opacity}" stroke-width="${short(widths?.[edge] ?? look.width)}"`;
    styled.set(style, (styled.get(style) ?? '') + line(edge));
  });
  return Array.from(styled, ([style, drawn]) => `<g ${style}>${drawn}</g>`);
}

export function sceneSvg(scene: Scene, { title, picture, mostLines, cancel }: SvgOptions): string {
  const palette = palettes[picture.theme];
  const legend = legendPanel(scene.legends, palette);
  const camera = Object.assign(new Camera(), { width: WIDTH - legend.width, height: HEIGHT - HEADING });
  if (picture.view) camera.show(picture.view);
  else camera.fit(scene);
  const points = scene.positions.map((value, at) => (at & 1 ? camera.top(value) : camera.left(value)));

  const isDense = Math.max(scene.strengths.length, scene.codes.length) > mostLines;
  const scale = camera.discScale(scene);
  const firstDisc = isDense ? Math.min(scene.codes.length, 2000) : scene.codes.length;
  const bitmap =
    isDense && bitmapOf(scene, camera, { ratio: PIXEL_RATIO, ground: palette.surface, firstDisc, cancel });
  const discs = Array.from({ length: firstDisc }, (_, at) => {
    const radius = scale * scene.radii[at]!;
    const rim = radius < LEAST_RIMMED ? ' stroke="none"' : '';
    return `<circle cx="${short(points[2 * at]!)}" cy="${short(points[2 * at + 1]!)}" r="${short(radius)}" fill="${scene.colours[scene.fills[at]!]}"${rim}/>`;
  });
  const labels = placeLabels(scene, camera, { height: LETTER, widthOf, most: picture.labels })
    .map(({ text: name, x, y, halfWidth, anchor }) =>
      text(
        name,
        x + { start: -1, middle: 0, end: 1 }[anchor] * (halfWidth - 2),
        y + 0.35 * LETTER,
        ` text-anchor="${anchor}"`,
      ),
    )
    .join('');
  const size = `width="${camera.width}" height="${camera.height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="${CHART_FONT}" font-size="${LETTER}" fill="${palette.text}">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="${palette.surface}"/>`,
    text(cutTo(title, WIDTH - 2 * MARGIN, 18), MARGIN, 32, ' font-size="18" font-weight="600"'),
    text(
      [describeScene(scene), scene.notice].filter(Boolean).join(' · '),
      MARGIN,
      51,
      ` fill="${palette.muted}"`,
    ),
    ...legend.parts,
    `<svg y="${HEADING}" ${size}>`,
    ...(bitmap
      ? [`<image ${size} xlink:href="data:image/png;base64,${bitmap.toString('base64')}"/>`]
      : lines(scene, camera, points)),
    `<g stroke="${palette.surface}" stroke-width="0.7">${discs.reverse().join('')}</g>`,
    // The halo is a copy under the text, which needs no paint-order from SVG 2.
    `<g aria-hidden="true" stroke="${palette.surface}" stroke-width="3" stroke-opacity="0.85" stroke-linejoin="round">${labels}</g>`,
    labels,
    '</svg></svg>',
  ].join('\n');
}
