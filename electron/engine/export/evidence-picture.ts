// A match or a group from source to sink, and its timeline, as the window draws them.
import { ARROWHEADS, layOutFlow, PILL_HEIGHT } from '../../analyses/mining/evidence/flow-layout.ts';
import { BASE, layOutTimeline, TIMELINE_HEIGHT } from '../../analyses/mining/evidence/timeline-layout.ts';
import type { DrawnEvidence, Evidence } from '../../analyses/mining/match/pages.ts';
import { palettes } from '../../common/charts/palette.ts';
import { formatCount } from '../../common/format.ts';
import { escapeMarkup as text } from './markup.ts';

const { text: ink, muted, border, background, accent } = palettes.light;

function svg(label: string, width: number, height: number, shapes: string[]): string {
  return `<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${text(label)}" overflow="visible" font-size="11" fill="${muted}" text-anchor="middle">${shapes.join('')}</svg>`;
}

function flow({ evidence, directed, roles }: DrawnEvidence, width: number): string {
  const { height, arcs, pills, rest } = layOutFlow(evidence, width, roles);
  const note = (x: number, y: number, words: string): string =>
    `<text x="${x}" y="${y}" dominant-baseline="central" stroke="white" stroke-width="3" paint-order="stroke">${text(words)}</text>`;
  return svg('From source to sink', width, height, [
    ...arcs.map(
      ({ path, head }) =>
        `<g stroke="${accent}" stroke-width="1.5"><path d="${path}" fill="none"/><path d="${ARROWHEADS[directed ? 'directed' : 'undirected']}" transform="${head}" fill="${accent}"/></g>`,
    ),
    ...arcs.map(({ label, text: words }) => note(label.x, label.y, words)),
    ...pills.map(
      ({ x, y, width: own, text: name }) =>
        `<rect x="${x - own / 2}" y="${y - PILL_HEIGHT / 2}" width="${own}" height="${PILL_HEIGHT}" rx="${PILL_HEIGHT / 2}" fill="${background}" stroke="${accent}"/><text x="${x}" y="${y}" dominant-baseline="central" font-size="12" fill="${ink}">${text(name)}</text>`,
    ),
    ...rest.map(({ x, y, count }) => note(x, y, `and ${formatCount(count)} more`)),
  ]);
}

function timeline(evidence: Evidence, width: number): string {
  const layout = layOutTimeline(evidence, width);
  if (!layout) return '';
  return svg(layout.description, width, TIMELINE_HEIGHT, [
    `<path d="M0 ${BASE}H${width}" stroke="${border}"/>`,
    ...layout.stems.map(
      ({ x, y }) =>
        `<path d="M${x} ${BASE}V${y}" stroke="${accent}"/><circle cx="${x}" cy="${y}" r="3.5" fill="${accent}"/>`,
    ),
    ...layout.labels.map(
      ({ x, y, text: words, anchor }) =>
        `<text x="${x}" y="${y}" text-anchor="${anchor}">${text(words)}</text>`,
    ),
  ]);
}

/** As HTML. */
export function evidencePicture(drawn: DrawnEvidence, width: number): string {
  return `<figure>${flow(drawn, width)}${timeline(drawn.evidence, width)}</figure>`;
}
