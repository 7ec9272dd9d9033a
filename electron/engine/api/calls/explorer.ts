import { z } from 'zod';
import { explore, hubsOf } from '../../../analyses/graph/sampling/explore.ts';
import { columnsOfRun } from '../../../analyses/graph/vertices/columns.ts';
import { numberValue, valuesAt, type CellValue } from '../../../common/conditions/columns.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { similarityOptionsSchema } from '../../../analyses/recommenders/questions/similarity-graph.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { InputError } from '../../../common/errors.ts';
import { explorationSchema, MOST_SAMPLED_VERTICES } from '../../../common/graphs/exploration.ts';
import { ratingsGraph } from '../../datasets/graphs/ratings-graph.ts';
import { saveSample } from '../../datasets/graphs/save-sample.ts';
import { similarityGraph } from '../../datasets/graphs/similarity-graph.ts';
import { withModel } from '../../runs/model/with-model.ts';
import { call, job, ofDataset, ofRun } from '../call.ts';
import { inSession, quickChoice } from '../in-session.ts';
import { addMade, keep, making, newDatasetShape, twinOr } from '../new-datasets.ts';

const HUBS_OFFERED = 6;

const sampling = ofDataset.extend({ exploration: explorationSchema, choice: quickChoice });

/** Each job adds a dataset to the project. */
export const explorerCalls = {
  /** The vertices with the most neighbours. */
  hubs: call(ofDataset).work(
    'queries',
    inSession((session) => hubsOf(session, HUBS_OFFERED)),
  ),

  sample: call(sampling).work(
    'queries',
    inSession((session, { exploration }) => explore(session, exploration)),
  ),

  /** One vertex column, at the vertices with these codes. */
  values: call(
    ofDataset.extend({ key: z.string(), codes: z.array(z.int().min(0)).max(MOST_SAMPLED_VERTICES) }),
  ).work(
    'queries',
    inSession((session, { key, codes }) => {
      const column = openVertexColumn(session, key);
      const vertices = session.dataset.ids('vertices').length;
      if (codes.some((code) => code >= vertices)) throw new InputError('The graph has no such vertex.');
      // They colour and size the picture, so a count stays a number however large it is.
      return valuesAt({ ...column, exact: undefined }, codes);
    }),
  ),

  /** All that a run found for every vertex, by title. */
  runValues: call(ofDataset.extend(ofRun.shape)).work(
    'queries',
    inSession((session, { runId }) => {
      const { record } = session.openRun(runId);
      const columns = columnsOfRun(record);
      if (columns.length === 0) throw new InputError(`${record.name} has no values for each vertex.`);
      const all = (key: string): CellValue[] => {
        const column = openVertexColumn(session, key);
        const [values, names] = [
          column.read(0, session.dataset.ids('vertices').length),
          column.texts?.slice(),
        ];
        return Array.from(values, (value, code) =>
          names ? (names[value] ?? null) : numberValue(column, value, code),
        );
      };
      return Object.fromEntries(columns.map(({ title, key }) => [title, all(key)]));
    }),
  ),

  // In the lane that drew the sample, which has the graph's lists at hand.
  saveSample: job('Saving the sample', sampling.extend(newDatasetShape)).both(
    'queries',
    making(inSession(saveSample)),
    addMade,
  ),

  ratingsGraph: job('Making the user-item graph', ofDataset.extend(newDatasetShape)).both(
    'files',
    async (request, { monitor }) => twinOr(await ratingsGraph(request, monitor), request, monitor),
    addMade,
  ),

  similarityGraph: job(
    'Making the similarity graph',
    ofRun.extend({
      ...newDatasetShape,
      options: similarityOptionsSchema,
      choice: backendChoiceSchema.prefault({}),
    }),
  ).both(
    'files',
    // This worker's next task is unlikely to want the GPU, so it does not keep it.
    (request, context) =>
      withModel(request, context, async (model) => ({
        record: await twinOr(await similarityGraph(model, request), request, context.monitor),
        backend: model.session.backend.name,
      })).finally(() => context.workspace.close()),
    async (input, { engine: { project }, work }) => {
      const { record, backend } = await work(input);
      return { record: keep(project, record), backend };
    },
  ),
};
