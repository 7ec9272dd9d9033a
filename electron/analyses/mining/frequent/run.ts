// Gives the addon the labels that are common enough to matter, and reads its patterns in the data's own words.
// native/core/ops/find_frequent.h has the method.
import { chunksOf } from '../../../common/arrays.ts';
import { InputError, toFailure } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Session } from '../../analysis.ts';
import { chooseAttribute } from '../matching/labels.ts';
import { printPattern } from '../pattern/print.ts';
import type { Relation } from '../views.ts';
import {
  formatSize,
  MOST_PATTERNS,
  patternOf,
  type FinishedSize,
  type FrequentPattern,
} from './labelled-shape.ts';
import type { Finished, Run } from './spec.ts';

/** Each takes a set of rows, or two with direction. */
const MOST_EDGE_LABELS = 64;

interface Label {
  code: number;
  text: string;
}

const compareTexts = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Those that at least `least` vertices or rows have, in order of their texts. */
function commonLabels(
  { dataset, views }: Session,
  owner: 'vertices' | 'rows',
  attribute: string,
  least: number,
): Label[] {
  const { codes, texts } = views.labels(dataset, owner, attribute);
  const counts = new Float64Array(texts.length);
  for (const [chunk] of chunksOf(codes)) for (const code of chunk) if (code >= 0) counts[code]!++;
  return [...counts.keys()]
    .filter((code) => counts[code]! >= least)
    .map((code) => ({ code, text: texts.get(code) }))
    .sort((a, b) => compareTexts(a.text, b.text));
}

function commonEdgeLabels(session: Session, attribute: string, support: number): Label[] {
  // An edge serves two vertices at most.
  const common = commonLabels(session, 'rows', chooseAttribute(session, 'rows', attribute)!, support / 2);
  if (common.length <= MOST_EDGE_LABELS) return common;
  throw new InputError(
    `"${attribute}" has ${formatCount(common.length)} values that could be frequent, and edge labels may have ${MOST_EDGE_LABELS}. Choose a category, or raise the support.`,
  );
}

/** Reads the words of `FrequentSearch.onFound`. Patterns with the same edges share them, which makes a long result light. */
function* readPatterns(
  words: Int32Array,
  edgeCount: number,
  labels: Label[],
  relations: (Relation & { text?: string })[],
): Generator<FrequentPattern> {
  const direction = relations[0]!.direction !== 'either' && { directed: true as const };
  const known = new Map<string, FrequentPattern['edges']>();
  const edgesOf = (triples: Int32Array): FrequentPattern['edges'] =>
    Array.from({ length: edgeCount }, (_, at) => {
      const [from, to, { text }] = [triples[3 * at]!, triples[3 * at + 1]!, relations[triples[3 * at + 2]!]!];
      return text === undefined ? [from, to] : [from, to, text];
    });
  for (let at = 0; at < words.length;) {
    const [support, size] = [words[at++]!, words[at++]!];
    const texts = new Array<string>(size).fill('').map(() => labels[words[at++]!]!.text);
    const triples = words.subarray(at, (at += 3 * edgeCount));
    const key = triples.join();
    if (!known.has(key)) known.set(key, edgesOf(triples));
    yield { labels: texts, edges: known.get(key)!, ...direction, support };
  }
}

export async function findFrequent(
  session: Session & { record?(size: FinishedSize): void },
  { support, maxEdges, arcs, edgeLabel, label: chosen }: Finished['parameters'],
  { mostPatterns = MOST_PATTERNS, inSmallSteps = false } = {},
): Promise<Finished['result']> {
  const { dataset, views } = session;
  const label = chooseAttribute(session, 'vertices', chosen)!;
  const labels = commonLabels(session, 'vertices', label, support);
  const kinds = edgeLabel === undefined ? [undefined] : commonEdgeLabels(session, edgeLabel, support);
  if (labels.length === 0 || kinds.length === 0) return { patterns: [] };
  const directions = arcs ? (['out', 'in'] as const) : (['either'] as const);
  const relations = kinds.flatMap((kind) =>
    directions.map((direction) => ({ direction, label: kind?.code, text: kind?.text })),
  );
  const starts = Array.from(views.vertexOrder(dataset, label).labelStarts.read(1), Number);
  const rows = views.relationRows(dataset, { label, edgeLabel, relations });

  const patterns: FrequentPattern[] = [];
  /** Of the size that is being searched. */
  let latest: FrequentPattern[] = [];
  let wholeTo = 0;

  function keepLatest(): void {
    for (const pattern of latest.sort((a, b) => b.support - a.support)) patterns.push(pattern);
    latest = [];
  }

  function finishSize(): void {
    const smaller = patterns.length;
    keepLatest();
    const leader = patterns[smaller];
    if (!leader) return;
    wholeTo++;
    session.record?.({
      edges: wholeTo,
      patterns: patterns.length - smaller,
      leader: printPattern(patternOf(leader)),
      support: leader.support,
    });
  }

  function onProgress(edges: number, part: number): void {
    if (edges > wholeTo + 1) finishSize();
    const count = patterns.length + latest.length;
    // Each size is taken to cost as much as all those before it.
    const fraction = (2 ** (edges - 1) * (1 + part) - 1) / (2 ** maxEdges - 1);
    session.report({
      stage: `Patterns of ${formatSize(edges, arcs)}: ${formatCount(count)} found so far`,
      fraction: Math.max(fraction, count / mostPatterns),
    });
  }

  function endEarly(end: 'full' | 'stopped'): Finished['result'] {
    keepLatest();
    return { patterns, search: { end, wholeTo } };
  }

  try {
    const isWhole = await session.backend.native('the search for frequent patterns').findFrequent({
      rows,
      directed: arcs,
      labelRanges: Int32Array.from(labels.flatMap(({ code }) => starts.slice(code, code + 2))),
      support,
      maxEdges,
      mostPatterns,
      inSmallSteps,
      onFound(edges, words) {
        for (const pattern of readPatterns(words, edges, labels, relations)) latest.push(pattern);
      },
      onProgress,
    });
    if (!isWhole) return endEarly('full');
  } catch (error) {
    if (toFailure(error).code !== 'cancelled' || wholeTo === 0) throw error;
    session.cancel.clear();
    return endEarly('stopped');
  }
  finishSize();
  return { patterns };
}

export const run: Run = (context, parameters) => findFrequent(context, parameters);
