// METIS: a line `vertices edges [fmt [ncon]]`, then a line for each vertex with its neighbours, counted from 1.
// The digits of fmt say whether a line begins with a size and with ncon weights, and whether neighbours have weights.
import { InputError } from '../../../common/errors.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { choosesColumns, type GraphFormat } from '../format.ts';
import { limits } from '../limits.ts';
import { faultAt, lineGroups } from '../source/source.ts';
import { declaredCount, type Attributes } from './graph-sink.ts';

const COMMENT = /^(%|#|```)/;
const NUMBERS = /^\d[\d.\s]*$/;
const REMEDY = 'If it is a table or lists of ids, give the format as "text"';

interface Header {
  vertices: number;
  edges: number;
  /** The names of the numbers that come before the neighbours. */
  leading: string[];
  hasEdgeWeights: boolean;
}

interface VertexLine {
  attributes: Attributes;
  neighbours: number[];
  weights: string[];
}

function headerOf(text: string): Header | undefined {
  const match = /^(\d+)\s+(\d+)(?:\s+([01]{1,3})(?:\s+(\d+))?)?$/.exec(text);
  if (!match) return undefined;
  const [hasSizes, hasWeights, hasEdgeWeights] = [...(match[3] ?? '').padStart(3, '0')].map(Number);
  const count = hasWeights ? Number(match[4] ?? 1) || 1 : 0;
  if (count > limits.attributes) return undefined;
  const weights = Array.from({ length: count }, (_, at) => (count === 1 ? 'weight' : `weight ${at + 1}`));
  return {
    vertices: Number(match[1]),
    edges: Number(match[2]),
    leading: hasSizes ? ['size', ...weights] : weights,
    hasEdgeWeights: hasEdgeWeights === 1,
  };
}

function vertexLine(text: string, { vertices, leading, hasEdgeWeights }: Header): VertexLine | undefined {
  if (text !== '' && !NUMBERS.test(text)) return undefined;
  const fields = text === '' ? [] : text.split(/\s+/);
  const step = hasEdgeWeights ? 2 : 1;
  if (fields.length < leading.length || (fields.length - leading.length) % step !== 0) return undefined;
  const line: VertexLine = {
    attributes: leading.map((name, at) => [name, fields[at]!]),
    neighbours: [],
    weights: [],
  };
  for (let at = leading.length; at < fields.length; at += step) {
    const neighbour = Number(fields[at]);
    if (!Number.isInteger(neighbour) || neighbour < 1 || neighbour > vertices) return undefined;
    line.neighbours.push(neighbour);
    if (hasEdgeWeights) line.weights.push(fields[at + 1]!);
  }
  return line;
}

/**
 * A file of numbers does not say that it is METIS, so its start has to show what no table does by chance. Nothing is
 * returned where more of the file might yet show that.
 */
function provesMetis(head: string, whole: boolean): boolean | undefined {
  if (!/^[^\S\r\n]*\d+[^\S\r\n]+\d/m.test(head)) return undefined;
  const texts = head
    .split(/\r\n?|\n/)
    .slice(0, whole ? undefined : -1)
    .map((text) => text.trim())
    .filter((text) => !COMMENT.test(text));
  const top = texts.findIndex((text) => NUMBERS.test(text));
  if (top < 0) return undefined;
  const header = headerOf(texts[top]!);
  const body = texts.slice(top + 1, texts.findLastIndex(Boolean) + 1);
  const filled = body.filter(Boolean).length;
  if (!header || filled > header.vertices) return false;
  const lists = body.map((text) => vertexLine(text, header)?.neighbours);
  const entries = lists.reduce((sum, list) => sum + (list?.length ?? 0), 0);
  const countsAgree = whole && entries > 0 && entries === 2 * header.edges;
  // Any list of edges below its counts has two entries for each edge.
  if (countsAgree && lists.some((list) => list && list.length !== 2 && list.length > 0)) return true;
  if (lists.includes(undefined)) return false;

  const sets = lists.map((list) => new Set(list));
  let mirrored = 0;
  for (const [at, neighbours] of sets.entries()) {
    for (const neighbour of neighbours) {
      if (neighbour === at + 1 || neighbour > (whole && countsAgree ? Infinity : sets.length)) continue;
      if (!sets[neighbour - 1]?.has(at + 1)) return false;
      mirrored++;
    }
  }
  if (countsAgree) return mirrored > 0;
  return mirrored >= 6 || (!whole && sets.some(({ size }) => size > 3)) || undefined;
}

/** The same for both directions of an edge, so that they cancel out. */
function fingerprint(low: number, high: number): number {
  const mixed = Math.imul(low, 0x9e3779b1) ^ Math.imul(high, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
}

export const metis: GraphFormat = {
  name: 'metis',
  title: 'METIS',
  recognises: (start, { head, whole }, options) =>
    start !== '' &&
    !choosesColumns(options) &&
    // The first lines of a long table are enough to rule it out.
    (whole || provesMetis(head.toString('utf8', 0, 1 << 13), false) !== false) &&
    provesMetis(head.toString(), whole) === true,

  async read(source, sink) {
    const { report } = source;
    let header: Header | undefined;
    let [vertex, edges, unmatched] = [0, 0, 0];
    const take = (text: string, line: number): void => {
      if (COMMENT.test(text)) return report.add('comment', line);
      if (text === '' && (!header || vertex === header.vertices)) return report.add('blank', line);
      if (!header) {
        if (!NUMBERS.test(text)) return report.add('title', line, text);
        header = headerOf(text);
        if (!header) throw faultAt(source, line, 'METIS begins with the counts of vertices and edges');
        return sink.numberedIds(declaredCount(source, text.split(/\s/)[0], line));
      }
      const listed = vertex++ < header.vertices ? vertexLine(text, header) : undefined;
      if (!listed)
        throw faultAt(
          source,
          line,
          `METIS has one line for each of its ${formatCount(header.vertices)} vertices, with the numbers of its neighbours, and this is no such line. ${REMEDY}`,
        );
      const id = String(vertex);
      if (listed.attributes.length > 0) sink.vertex({ id, line, attributes: listed.attributes });
      listed.neighbours.forEach((neighbour, at) => {
        const mark = fingerprint(Math.min(vertex, neighbour), Math.max(vertex, neighbour));
        unmatched = (unmatched + Math.sign(neighbour - vertex) * mark) | 0;
        if (neighbour < vertex) return;
        edges++;
        const weight = listed.weights[at];
        sink.edge({ source: id, target: String(neighbour), line, weight, directed: false, attributes: [] });
      });
    };
    for await (const [lines, first] of lineGroups(source))
      lines.forEach((text, at) => take(text.trim(), first + at));

    if (!header) throw new InputError(`${source.name} ends before the line that gives its size.`);
    if (unmatched !== 0)
      throw new InputError(
        vertex < header.vertices
          ? `${source.name} is METIS for ${formatCount(header.vertices)} vertices, but has lines for ${formatCount(vertex)}. It may be cut short, or have lost the blank lines of its lone vertices.`
          : `${source.name} looks like METIS, but does not list each edge at both of its ends. ${REMEDY}.`,
      );
    if (edges !== header.edges)
      report.warn(`it declares ${formatQuantity(header.edges, 'edge')}, but holds ${formatCount(edges)}.`);
  },
};
