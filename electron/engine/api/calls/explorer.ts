import { z } from 'zod';
import type { Session } from '../../../analyses/analysis.ts';
import { placeSample } from '../../../analyses/graph/pictures/shape.ts';
import { explore, hubsOf } from '../../../analyses/graph/sampling/explore.ts';
import { columnsOfRun } from '../../../analyses/graph/vertices/columns.ts';
import { numberValue, valuesAt, type CellValue } from '../../../common/conditions/columns.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { vertexDescriber } from '../../../analyses/mining/matching/vertices.ts';
import { similarityOptionsSchema } from '../../../analyses/recommenders/questions/similarity-graph.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { InputError } from '../../../common/errors.ts';
import { explorationSchema, MOST_SAMPLED_VERTICES } from '../../../common/graphs/exploration.ts';
import { edgeRows } from '../../datasets/graphs/edge-rows.ts';
import { ratingsGraph } from '../../datasets/graphs/ratings-graph.ts';
import { saveSample } from '../../datasets/graphs/save-sample.ts';
import { similarityGraph } from '../../datasets/graphs/similarity-graph.ts';
import { withModel } from '../../runs/model/with-model.ts';
import { call, job, ofDataset, ofRun } from '../call.ts';
import { inSession, quickChoice } from '../in-session.ts';
import { addMade, keep, making, newDatasetShape, twinOr } from '../new-datasets.ts';

const HUBS_OFFERED = 6;

const sampling = ofDataset.extend({ exploration: explorationSchema, choice: quickChoice });

const code = z.int().min(0);
const codes = z.array(code).max(MOST_SAMPLED_VERTICES);

function known({ dataset }: Session, code: number): number {
  if (code >= dataset.ids('vertices').length) throw new InputError('The graph has no such vertex.');
  return code;
}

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

  /** The sample with x and y of each vertex. Those that had `earlier` places stay near them. */
  place: call(
    sampling.extend({
      earlier: z.object({ codes, positions: z.array(z.number()).max(2 * MOST_SAMPLED_VERTICES) }),
    }),
  ).work(
    'queries',
    inSession((session, { exploration, earlier }) => placeSample(session, exploration, earlier)),
  ),

  vertex: call(ofDataset.extend({ code })).work(
    'queries',
    inSession((session, { code }) => vertexDescriber(session)(known(session, code))),
  ),

  edgeRows: call(ofDataset.extend({ one: code, other: code })).work(
    'queries',
    inSession((session, { one, other }) => edgeRows(session, known(session, one), known(session, other))),
  ),

  /** One vertex column, at the vertices with these codes. */
  values: call(ofDataset.extend({ key: z.string(), codes })).work(
    'queries',
    inSession((session, { key, codes }) => {
      const column = openVertexColumn(session, key);
      return valuesAt(
        column,
        codes.map((code) => known(session, code)),
      );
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
