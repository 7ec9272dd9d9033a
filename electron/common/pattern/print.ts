import { BARE_LABEL, SIZED_NAME } from './parse.ts';
import type { Pattern, PatternEdge } from './pattern.ts';
import { namedShape } from './presets.ts';

function printLabel(label: string): string {
  BARE_LABEL.lastIndex = 0;
  return BARE_LABEL.exec(label)?.[0] === label ? label : `"${label.replace(/["\\]/g, '\\$&')}"`;
}

function printLink({ directed, absent, label }: PatternEdge): string {
  return `${absent ? '!' : ''}-${label === undefined ? '' : `[${printLabel(label)}]-`}${directed ? '>' : ''}`;
}

/** The text form. It parses back to the same vertices and edges, in the same order. */
export function printPattern({ vertices, edges }: Pattern): string {
  let introduced = 0;
  const mention = (position: number): string => {
    const { name, label } = vertices[position]!;
    if (position < introduced) return name;
    introduced++;
    return label === undefined ? name : `${name}:${printLabel(label)}`;
  };
  const items: string[] = [];
  const introduceUpTo = (end: number): void => {
    while (introduced < end) items.push(mention(introduced));
  };
  for (const edge of edges) {
    // Vertices are numbered as they first appear, so any that the edge would skip are named before it.
    introduceUpTo(edge.to === edge.from + 1 ? edge.from : Math.max(edge.from, edge.to));
    items.push(mention(edge.from) + printLink(edge) + mention(edge.to));
  }
  introduceUpTo(vertices.length);
  const text = items.join(', ');
  return SIZED_NAME.test(text) || namedShape(text.toLowerCase()) ? text.replace('-', ' - ') : text;
}
