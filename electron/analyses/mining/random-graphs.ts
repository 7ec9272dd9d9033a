// Counts in random graphs in which every vertex keeps its degree and its attributes. Each is a dataset of its own
// for as long as it is counted in, so whatever counts in a session can be compared with chance.
import type { Resource } from '../../common/backend/handles.ts';
import type { RandomEdges, RewiringTask } from '../../common/backend/structure-ops.ts';
import { withScope } from '../../common/backend/scope.ts';
import type { Dataset } from '../../common/dataset.ts';
import type { Progress } from '../../common/progress.ts';
import type { Session } from '../analysis.ts';
import { zScore, type Chance } from './chance.ts';

/** About how much of a random graph's time goes on making it. */
const SHARE_OF_REWIRING = 0.5;

export interface RandomGraphs {
  randomGraphs?: number;
  seed: number;
  /** Keeps every in- and out-degree. */
  directed: boolean;
  /** An edge with one of these labels is swapped only with another that has it. The others lose theirs. */
  edgeLabels?: { attribute: string; texts: string[] };
}

function randomSession(session: Session, choice: RandomGraphs, number: number, edges: RandomEdges): Session {
  const { dataset, views } = session;
  const { seed, directed, edgeLabels } = choice;
  const id = JSON.stringify([dataset.record.id, seed, directed, edgeLabels, number]);
  const random: Dataset = {
    record: { ...dataset.record, id, directed, rows: edges.from.length, hasValue: false, hasTime: false },
    from: edges.from,
    to: edges.to,
    value: undefined,
    givenValue: undefined,
    time: undefined,
    ids: (domain) => dataset.ids(domain),
    attribute: (owner, name) =>
      owner === 'rows' && name === edgeLabels?.attribute
        ? { type: 'text', codes: edges.labels!, texts: views.labels(dataset, owner, name).texts }
        : dataset.attribute(owner, name),
  };
  return {
    ...session,
    dataset: random,
    resident: (slot, key, build) => session.resident(slot, [id, key], build),
  };
}

function layersOf(
  { dataset, views }: Session,
  { edgeLabels }: RandomGraphs,
): Pick<RewiringTask, 'labels' | 'layers'> {
  if (!edgeLabels) return { layers: new Int32Array() };
  const { codes, texts } = views.labels(dataset, 'rows', edgeLabels.attribute);
  return {
    labels: codes,
    layers: Int32Array.from(new Set(edgeLabels.texts.map((text) => texts.codeOf(text))))
      .filter((code) => code >= 0)
      .sort(),
  };
}

/** What `count` finds in the session's graph, and how each of its counts stands against the random graphs, if any are asked for. */
export async function againstChance(
  session: Session,
  choice: RandomGraphs,
  count: (session: Session) => Promise<bigint[]>,
): Promise<{ counts: bigint[]; chances: Chance[] }> {
  const { randomGraphs: graphs, seed, directed } = choice;
  if (!graphs) return { counts: await count(session), chances: [] };
  const report = (stage: string, parts: number): void =>
    session.report({ stage, fraction: parts / (graphs + 1) });
  const counts = await count({ ...session, report: ({ stage, fraction = 0 }) => report(stage, fraction) });

  const { dataset } = session;
  const backend = session.backend.native('rewiring the random graphs');
  const rows = {
    vertices: dataset.ids('vertices').length,
    from: dataset.from,
    to: dataset.to,
    ...layersOf(session, choice),
  };
  const samples: bigint[][] = [];
  const partsDone = (rewired: number, counted: number): number =>
    1 + SHARE_OF_REWIRING * rewired + (1 - SHARE_OF_REWIRING) * counted;
  while (samples.length < graphs) {
    const [first, most] = [samples.length, graphs - samples.length];
    const onProgress = (fraction: number): void => {
      const rewired = first + fraction * most;
      report(`Rewiring graph ${Math.floor(rewired) + 1} of ${graphs}`, partsDone(rewired, first));
    };
    onProgress(0);
    await withScope(backend, async (scope) => {
      const batch = await backend.rewireEdges({ ...rows, directed, seed, first, most, onProgress });
      for (const edges of batch) for (const array of Object.values<Resource>({ ...edges })) scope.own(array);
      const reportCount = ({ fraction = 0 }: Progress): void =>
        report(
          `Random graph ${samples.length + 1} of ${graphs}`,
          partsDone(first + batch.length, samples.length + fraction),
        );
      for (const edges of batch)
        samples.push(
          await count({ ...randomSession(session, choice, samples.length, edges), report: reportCount }),
        );
    });
  }
  return {
    counts,
    chances: counts.map((found, at) =>
      zScore(
        found,
        samples.map((sample) => sample[at]!),
      ),
    ),
  };
}
