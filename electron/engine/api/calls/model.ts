import { z } from 'zod';
import {
  givenRatingSchema,
  listRequestSchema,
  type ListRequest,
} from '../../../analyses/recommenders/questions/answers.ts';
import { topListsTable } from '../../../analyses/recommenders/questions/every-user.ts';
import { itemMap } from '../../../analyses/recommenders/questions/item-map.ts';
import { describeRestriction, listRequestOf } from '../../../analyses/recommenders/questions/list-request.ts';
import { history, overview, search } from '../../../analyses/recommenders/questions/lookup.ts';
import { recommend, recommendToNewUser } from '../../../analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../../analyses/recommenders/questions/similar.ts';
import type { TrainedModel } from '../../../analyses/recommenders/questions/trained-model.ts';
import { hasModel } from '../../../analyses/recommenders/recommenders.ts';
import { planRefit } from '../../../analyses/recommenders/refit.ts';
import { MAX_LIST_LENGTH } from '../../../analyses/recommenders/traits.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { listSettingsSchema } from '../../../common/datasets/list-settings.ts';
import { asQuestion } from '../../../common/import/options.ts';
import { pairsOptionsSchema } from '../../../common/import/pairs.ts';
import { silentMonitor } from '../../../common/progress.ts';
import { writeTable } from '../../export/write-table.ts';
import { datasetIn, runIn } from '../../project/contents.ts';
import { withModel, type ModelRequest } from '../../runs/model/with-model.ts';
import type { TaskContext } from '../../runs/workspace.ts';
import { call, chosenPath, job, ofDataset, ofRun, outputSchema } from '../call.ts';
import { quickChoice } from '../in-session.ts';

const MOST_MAP_POINTS = 10_000;

const length = z.int().min(1).max(MAX_LIST_LENGTH);
const asking = ofRun.extend({ choice: quickChoice });
const list = asking.extend(listRequestSchema.shape);

type ModelWork<Input, Output> = (input: Input & ModelRequest, context: TaskContext) => Promise<Output>;

function ofModel<Input, Output>(
  answer: (model: TrainedModel, input: Input) => Promise<Output>,
): ModelWork<Input, Output> {
  return (input, context) => withModel(input, context, (model) => answer(model, input));
}

/** A list with no restriction of its own has the dataset's, and then says so in `savedRestriction`. */
function ofList<Input extends ListRequest, Output>(
  answer: (model: TrainedModel, input: Input) => Promise<Output>,
): ModelWork<Input, Output & { savedRestriction?: string }> {
  return ofModel(async (model, input: Input) => {
    const saved = listRequestOf(input.restriction ? {} : model.session.dataset.record.lists);
    const { restriction = saved.restriction, includeSeen = saved.includeSeen } = input;
    const words = describeRestriction(saved);
    return {
      ...(await answer(model, { ...input, restriction, includeSeen })),
      ...(words ? { savedRestriction: words } : {}),
    };
  });
}

const everyUser = list.extend({ choice: backendChoiceSchema.prefault({}), out: outputSchema });

const writeTopLists = ofList(async (model, request: z.infer<typeof everyUser>) => {
  const { cancel, backend } = model.session;
  const table = await topListsTable(model, request);
  // The table reports the progress, in users.
  const written = await writeTable(request.out.file, table, silentMonitor(cancel), {
    ...request.out,
    threads: request.choice.threads,
  });
  return { ...written, backend: backend.name };
});

export const modelCalls = {
  /** The id of the last run that has a model, of any dataset or of one. Null if there is none. */
  latest: call(ofDataset.partial()).answer(({ datasetId }, { engine }) => {
    const { runs } = (engine.beside ?? engine.project).contents;
    return (
      runs.findLast((run) => hasModel(run) && run.datasetId === (datasetId ?? run.datasetId))?.id ?? null
    );
  }),

  overview: call(ofRun).work('queries', ofModel(overview)),

  /** By id or name, the closest first. Without any text, those with the most ratings. */
  search: call(ofRun.extend({ side: z.enum(['users', 'items']), text: z.string(), limit: length })).work(
    'queries',
    ofModel(search),
  ),

  /** The highest values first. */
  history: call(ofRun.extend({ user: z.string(), start: z.int().min(0), count: length })).work(
    'queries',
    ofModel(history),
  ),

  recommend: call(list.extend({ user: z.string() })).work('queries', ofList(recommend)),
  recommendToNewUser: call(list.extend({ ratings: z.array(givenRatingSchema) })).work(
    'queries',
    ofList(recommendToNewUser),
  ),
  similar: call(list.extend({ item: z.string() })).work('queries', ofList(similarItems)),
  map: job('Mapping the items', ofRun.extend({ size: z.int().min(1).max(MOST_MAP_POINTS) })).work(
    'queries',
    ofModel(itemMap),
  ),

  /** Reads a file of item ids or names. */
  readItemList: call(asking.extend({ file: chosenPath })).work(
    'files',
    ofModel(async (model, request) =>
      (await import('../../runs/model/item-list-file.ts')).readItemList(model, request),
    ),
  ),

  /** Scores a file of user-item pairs. It returns `keep` of them, and writes them all to `out`. */
  scorePairs: call(
    asking.extend({
      source: z.object({ file: chosenPath, options: pairsOptionsSchema }),
      keep: z.int().min(0),
      out: outputSchema.optional(),
    }),
  ).work(
    'files',
    ofModel(async (model, request) =>
      (await import('../../export/pairs-file.ts')).scorePairsFile(model, request).catch(asQuestion),
    ),
  ),

  // This worker's next task is unlikely to want the ratings or the GPU, so it keeps neither.
  writeTopLists: call(everyUser).work('files', (request, context) =>
    writeTopLists({ ...request, needsAllRatings: !request.includeSeen }, context).finally(() =>
      context.workspace.close(),
    ),
  ),

  /** Changes the settings that are given, and clears those given as undefined. The dataset's models share them. */
  changeLists: call(
    ofDataset.extend({ changes: listSettingsSchema.extend({ top: length.optional() }) }),
  ).answer(({ datasetId, changes }, { engine }) => {
    const { name, lists: before } = datasetIn(engine.project.contents, datasetId);
    const given = Object.entries({ ...before, ...changes }).filter(([, part]) => part !== undefined);
    // A number is typed a digit at a time, and undone at once.
    const typed = ['top', 'minRatings'].find((part) => part === Object.keys(changes).join());
    engine.project.editDataset(
      datasetId,
      { lists: given.length > 0 ? Object.fromEntries(given) : undefined },
      { label: `Change the lists of "${name}"`, key: typed && `${typed} ${datasetId}` },
    );
  }),

  /** Queues the run again on all its data, named after it, with a note that says what it includes. Returns its id. */
  refit: call(ofRun.extend({ choice: backendChoiceSchema })).answer(({ runId, choice }, { engine }) => {
    const { project } = engine;
    const run = runIn(project.contents, runId);
    const { analysis, parameters, description } = planRefit(run, project.contents);
    const taken = new Set(project.contents.runs.map(({ name }) => name));
    let name = `${run.name} refit`;
    for (let number = 2; taken.has(name); number++) name = `${run.name} refit ${number}`;
    const { id } = engine.runs.start([{ datasetId: run.datasetId, analysis, parameters, choice }])[0]!;
    project.updateRun(id, { name, note: description });
    return id;
  }),
};
