import { rowLengths } from '../../../common/arrays.ts';
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import { InputError } from '../../../common/errors.ts';
import type { Exploration } from '../../../common/graphs/exploration.ts';
import type { GraphSample } from '../../../common/graphs/graph-sample.ts';
import type { GraphVertex } from '../../../common/graphs/vertex-columns.ts';
import type { Session } from '../../analysis.ts';
import { vertexDescriber } from '../../mining/matching/vertices.ts';
import { highest } from '../vertices/order.ts';
import { GrowingSample, type Reach } from './growing-sample.ts';
import { typedGraph } from './typed-graph.ts';
import { waysOf } from './views.ts';

/** Few enough that a full sample stops the drawing soon, and that their whole lists fit in memory. */
const VERTICES_AT_ONCE = 32;

function codesOf({ dataset }: Session, ids: string[]): number[] {
  const { kind, name } = dataset.record;
  if (kind !== 'graph') throw new InputError(`${name} holds ratings. Make its user-item graph first.`);
  return ids.map((id) => vertexNamed(dataset, id));
}

/** A vertex draws the same edges whatever else is asked for, so a wider request only adds to a narrower one. */
export async function explore(session: Session, exploration: Exploration): Promise<GraphSample> {
  const { hops, fanOut } = exploration;
  const sample = new GrowingSample(codesOf(session, exploration.hidden));
  const graph = await typedGraph(session, exploration);
  const join = async (codes: number[], most: number, reach: Reach): Promise<void> => {
    for (let first = 0; first < codes.length && !sample.isFull(reach); first += VERTICES_AT_ONCE) {
      session.cancel.throwIfCancelled();
      const batch = codes.slice(first, first + VERTICES_AT_ONCE);
      (await graph.draw(batch, most)).forEach((list, at) => sample.join(batch[at]!, list, reach));
    }
  };

  for (const code of codesOf(session, exploration.from)) sample.add(code, 0);
  for (let hop = 0; hop < hops; hop++) {
    const frontier = [...sample.members].filter(([, member]) => member.hop === hop).map(([code]) => code);
    await join(frontier, fanOut, 'outward');
  }
  for (const code of codesOf(session, exploration.expanded)) {
    const member = sample.members.get(code);
    if (member) await join([code], fanOut * (member.turns + 1), 'outward');
  }
  if (exploration.induced) await join([...sample.members.keys()], Infinity, 'within');

  const describe = vertexDescriber(session);
  const simple = session.views.simpleGraph(session.dataset);
  const incomplete = sample.incomplete(waysOf[exploration.direction]);
  const vertices = Array.from(sample.members, ([code, { hop, position }]) => ({
    ...describe(code),
    hop,
    degree: rowLengths(simple, code, 1)[0]!,
    sampled: incomplete[position]!,
  }));
  return { vertices, edges: [...sample.edges.values()], types: graph.typeNames, truncated: sample.truncated };
}

/** The vertices with the most neighbours, the first among equals. */
export function hubsOf(session: Session, count: number): (GraphVertex & { degree: number })[] {
  const degrees = rowLengths(session.views.simpleGraph(session.dataset));
  const describe = vertexDescriber(session);
  return highest(degrees, count).map((code) => ({ ...describe(code), degree: degrees[code]! }));
}
