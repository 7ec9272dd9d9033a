// Support can only fall as a pattern grows. So each size is grown from the frequent patterns of the last by
// frequent edges, and a candidate is searched for only if all that it contains with one edge fewer are frequent.
import { formatCount } from '../../../common/format.ts';
import { chunksOf } from '../../../common/arrays.ts';
import { opposedLink, type Link } from '../pattern/constraints.ts';
import type { FrequentPattern, LabelledShape } from './labelled-shape.ts';
import type { Finished, Run } from './spec.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import { defaultTuning, type Tuning } from '../matching/job.ts';
import { chooseAttribute } from '../matching/labels.ts';
import { prepareTarget } from '../matching/target.ts';
import { frequentEdges } from './frequent-edges.ts';
import { canonical, extensions, keyOf, reductions } from './shapes.ts';
import { supportOf } from './support.ts';

/** The result is kept in the run's record, and shown as a gallery. */
const MOST_PATTERNS = 100_000;

/** Each takes a set of rows, or two with direction. */
const MOST_EDGE_LABELS = 64;

/** Those on enough edges to be frequent: an edge serves two vertices at most. */
function commonEdgeLabels({ dataset, views }: Session, attribute: string, threshold: number): string[] {
  const { codes, texts } = views.labels(dataset, 'rows', attribute);
  const counts = new Float64Array(texts.length);
  for (const [chunk] of chunksOf(codes)) for (const code of chunk) if (code >= 0) counts[code]!++;
  const common = [...counts.keys()].filter((code) => 2 * counts[code]! >= threshold);
  if (common.length <= MOST_EDGE_LABELS) return common.map((code) => texts.get(code));
  throw new InputError(
    `"${attribute}" has ${formatCount(common.length)} values that could be frequent, and edge labels may have ${MOST_EDGE_LABELS}. Choose a category, or raise the support.`,
  );
}

/** The least support among the shapes that a candidate contains, or 0 if one is not frequent. */
function ceilingOf(candidate: LabelledShape, supports: Map<string, number>): number {
  let ceiling = Infinity;
  for (const smaller of reductions(candidate)) {
    ceiling = Math.min(ceiling, supports.get(keyOf(canonical(smaller))) ?? 0);
    if (ceiling === 0) break;
  }
  return ceiling;
}

export async function findFrequent(
  session: Session,
  { support: threshold, maxEdges, edgeLabel, ...choice }: Finished['parameters'],
  tuning: Tuning = defaultTuning,
): Promise<FrequentPattern[]> {
  const { dataset, views } = session;
  const label = chooseAttribute(session, 'vertices', choice.label)!;
  const direction = choice.arcs ? 'out' : 'either';
  const edgeLabels = edgeLabel === undefined ? [undefined] : commonEdgeLabels(session, edgeLabel, threshold);
  const links = edgeLabels.map((text): Link => ({ direction, label: text, absent: false }));
  const target = await prepareTarget(session, [...links, ...links.map(opposedLink)], { label, edgeLabel });
  const { texts } = views.labels(dataset, 'vertices', label);
  const found: FrequentPattern[] = [];
  const keep = (pattern: FrequentPattern): void => {
    if (found.push(pattern) <= MOST_PATTERNS) return;
    const most = formatCount(MOST_PATTERNS);
    throw new InputError(`More than ${most} patterns are frequent. Raise the support, or allow fewer edges.`);
  };

  for (const link of links) {
    const edges: LabelledShape['edges'] = [link.label === undefined ? [0, 1] : [0, 1, link.label]];
    for (const { ends, support } of frequentEdges(session, target, link, threshold)) {
      const labels = ends.map((code) => texts.get(code));
      keep({ ...canonical({ labels, edges, ...(direction === 'out' && { directed: true }) }), support });
    }
  }
  const singles = [...found];
  for (let size = 2; size <= maxEdges; size++) {
    const parents = found.filter(({ edges }) => edges.length === size - 1);
    const supports = new Map(parents.map((parent) => [keyOf(parent), parent.support]));
    for (const [at, parent] of parents.entries()) {
      // Each size is taken to cost as much as all those before it.
      const fraction = (2 ** (size - 2) * (1 + at / parents.length) - 1) / (2 ** (maxEdges - 1) - 1);
      session.report({ stage: `Patterns of ${size} edges: ${found.length} found so far`, fraction });
      const tried = new Set<string>();
      for (const candidate of extensions(parent, singles)) {
        session.cancel.throwIfCancelled();
        if (tried.has(keyOf(candidate))) continue;
        tried.add(keyOf(candidate));
        const ceiling = ceilingOf(candidate, supports);
        if (ceiling === 0) continue;
        const support = await supportOf({ session, tuning }, target, candidate, { threshold, ceiling });
        if (support >= threshold) keep({ ...candidate, support });
      }
      // Everything that contains this parent has now been tried, so later parents need not try it again.
      supports.delete(keyOf(parent));
    }
  }
  return found.sort(
    (a, b) => a.edges.length - b.edges.length || b.support - a.support || (keyOf(a) < keyOf(b) ? -1 : 1),
  );
}

export const run: Run = async (context, parameters) => ({
  patterns: await findFrequent(context, parameters),
});
