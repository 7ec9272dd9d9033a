import { topListsTable } from '../../../analyses/recommenders/questions/every-user.ts';
import { itemMap } from '../../../analyses/recommenders/questions/item-map.ts';
import { history, overview, search } from '../../../analyses/recommenders/questions/lookup.ts';
import { recommend, recommendToNewUser } from '../../../analyses/recommenders/questions/recommend.ts';
import { similarItems } from '../../../analyses/recommenders/questions/similar.ts';
import type { TrainedModel } from '../../../analyses/recommenders/questions/trained-model.ts';
import type { BackendName } from '../../../common/backend/device.ts';
import { asQuestion, type ImportQuestion } from '../../../common/import/options.ts';
import { silentMonitor } from '../../../common/progress.ts';
import type { ListRequest, PairScores } from '../../../analyses/recommenders/questions/answers.ts';
import type { WrittenTable } from '../../../common/table.ts';
import { writeTable, type TableOptions } from '../../export/write-table.ts';
import { readItemList } from '../../runs/model/item-list-file.ts';
import { scorePairsFile, type PairsRequest } from '../../runs/model/pairs-file.ts';
import { withModel, type ModelRequest } from '../../runs/model/with-model.ts';
import type { TaskContext, Tasks } from './task.ts';

function ofModel<Input, Output>(
  answer: (model: TrainedModel, input: Input) => Promise<Output>,
): (input: Input & ModelRequest, context: TaskContext) => Promise<Output> {
  return (input, context) => withModel(input, context, (model) => answer(model, input));
}

const writeTopLists = ofModel(
  async (
    model,
    request: ListRequest & { out: TableOptions & { file: string } },
  ): Promise<WrittenTable & { backend: BackendName }> => {
    const { cancel, backend } = model.session;
    const table = await topListsTable(model, request);
    // The table reports the progress, in users.
    const written = await writeTable(request.out.file, table, silentMonitor(cancel), request.out);
    return { ...written, backend: backend.name };
  },
);

export const modelTasks = {
  overview: ofModel<unknown, Awaited<ReturnType<typeof overview>>>(overview),
  search: ofModel(search),
  history: ofModel(history),
  recommend: ofModel(recommend),
  recommendToNewUser: ofModel(recommendToNewUser),
  similar: ofModel(similarItems),
  map: ofModel(itemMap),
  readItemList: ofModel(readItemList),
  scorePairs: ofModel((model, request: PairsRequest): Promise<PairScores | { question: ImportQuestion }> =>
    scorePairsFile(model, request).catch(asQuestion),
  ),
  // This worker's next task is unlikely to want the ratings or the GPU, so it keeps neither.
  writeTopLists: (...[input, context]: Parameters<typeof writeTopLists>) =>
    writeTopLists(input, context).finally(() => context.workspace.close()),
} satisfies Tasks;
