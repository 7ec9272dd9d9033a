import { explore, hubsOf } from '../../../analyses/graph/sampling/explore.ts';
import { numberValue, openVertexColumn, valuesAt } from '../../../analyses/graph/vertices/open-column.ts';
import { InputError } from '../../../common/errors.ts';
import type { Exploration } from '../../../common/graphs/exploration.ts';
import { columnsOfRun } from '../../../analyses/graph/vertices/columns.ts';
import { type VertexValue } from '../../../common/graphs/vertex-columns.ts';
import type { DatasetRequest } from '../../datasets/with-dataset.ts';
import { ratingsGraph } from '../../datasets/graphs/ratings-graph.ts';
import { saveSample } from '../../datasets/graphs/save-sample.ts';
import { similarityGraph, type SimilarityRequest } from '../../datasets/graphs/similarity-graph.ts';
import { withModel, type ModelRequest } from '../../runs/model/with-model.ts';
import { inSession } from './in-session.ts';
import type { Tasks } from './task.ts';

const HUBS_OFFERED = 6;

export const explorerTasks = {
  hubs: inSession<unknown, ReturnType<typeof hubsOf>>((session) => hubsOf(session, HUBS_OFFERED)),
  sample: inSession((session, { exploration }: { exploration: Exploration }) =>
    explore(session, exploration),
  ),
  values: inSession((session, { key, codes }: { key: string; codes: number[] }) => {
    const column = openVertexColumn(session, key);
    const vertices = session.dataset.ids('vertices').length;
    if (codes.some((code) => code >= vertices)) throw new InputError('The graph has no such vertex.');
    // They colour and size the picture, so a count stays a number however large it is.
    return valuesAt({ ...column, exact: undefined }, codes);
  }),
  runValues: inSession((session, { runId }: { runId: string }) => {
    const { record } = session.openRun(runId);
    const columns = columnsOfRun(record);
    if (columns.length === 0) throw new InputError(`${record.name} has no values for each vertex.`);
    const all = (key: string): VertexValue[] => {
      const column = openVertexColumn(session, key);
      const [values, names] = [column.read(0, session.dataset.ids('vertices').length), column.texts?.slice()];
      return Array.from(values, (value, code) =>
        names ? (names[value] ?? null) : numberValue(column, value, code),
      );
    };
    return Object.fromEntries(columns.map(({ title, key }) => [title, all(key)]));
  }),
  saveSample: inSession(saveSample),
  ratingsGraph: (request: DatasetRequest & { name?: string }, { monitor }) => ratingsGraph(request, monitor),
  // This worker's next task is unlikely to want the GPU, so it does not keep it.
  similarityGraph: (request: SimilarityRequest & ModelRequest, context) =>
    withModel(request, context, async (model) => ({
      record: await similarityGraph(model, request),
      backend: model.session.backend.name,
    })).finally(() => context.workspace.close()),
} satisfies Tasks;
