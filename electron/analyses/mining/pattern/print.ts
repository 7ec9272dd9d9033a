import { BARE_LABEL, isToken, readsAsName } from './parse.ts';
import type { Pattern, PatternEdge } from './pattern.ts';

function printLabel(label: string): string {
  return isToken(BARE_LABEL, label) ? label : `"${label.replace(/["\\]/g, '\\$&')}"`;
}

function printLink({ directed, absent, label }: PatternEdge): string {
  return `${absent ? '!' : ''}-${label === undefined ? '' : `[${printLabel(label)}]-`}${directed ? '>' : ''}`;
}

/** The text form. It parses back to the same vertices and edges, in the same order. */
export function printPattern({ vertices, edges }: Pattern): string {
  const mentioned = new Set<number>();
  const mention = (position: number): string => {
    const { name, label } = vertices[position]!;
    const first = !mentioned.has(position);
    mentioned.add(position);
    return first && label !== undefined ? `${name}:${printLabel(label)}` : name;
  };
  // Vertices are numbered as they first appear, so they are listed first unless the edges bring them up in order.
  const appearing = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  const items = vertices.every((_, at) => appearing[at] === at) ? [] : [...vertices.keys()].map(mention);
  for (const edge of edges) items.push(mention(edge.from) + printLink(edge) + mention(edge.to));
  const text = items.join(', ');
  return readsAsName(text) ? text.replace('-', ' - ') : text;
}
