import { countOf } from '../../../common/dataset.ts';
import { CancelledError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { PairScores } from '../../../analyses/recommenders/questions/answers.ts';
import type { PairsFile } from '../../../common/rpc/model.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { PairsRequest } from '../../runs/model/pairs-file.ts';
import { startRefit } from '../../runs/model/start-refit.ts';
import { datasetIn, runIn } from '../../project/contents.ts';
import { SettingsStore } from '../settings-store.ts';
import { chooseTableFile } from './choose-output.ts';
import type { Service } from './service.ts';

const PREVIEWED_PAIRS = 1000;

export const modelService: Service<'model'> = ({ engine, inProject, dialogs, userDataFolder }) => {
  const runOf = (runId: string): RunRecord => runIn(engine.project.contents, runId);

  async function chooseTable(runId: string, what: string, rows: number): Promise<PairsRequest['out']> {
    const file = await chooseTableFile(dialogs, `Export ${what}`, `${runOf(runId).name} ${what}`, rows);
    return file === undefined ? undefined : { file, byteOrderMark: true };
  }

  /** Asks the user whatever the reader cannot settle, and returns the file with the answers. */
  async function scorePairs(
    request: PairsRequest & { runId: string },
    monitor: Monitor,
  ): Promise<PairScores & { source: PairsFile }> {
    const { source } = request;
    const outcome = await engine.perform('files', 'model.scorePairs', inProject(request), monitor);
    if (!('question' in outcome)) return { ...outcome, source };
    const { message, choices } = outcome.question;
    const buttons = [...choices.map(({ label }) => label), 'Cancel'];
    const choice = await dialogs.message({ type: 'question', message, buttons, cancelId: choices.length });
    if (choice === choices.length) throw new CancelledError();
    const options = { ...source.options, [outcome.question.option]: choices[choice]!.value };
    return scorePairs({ ...request, source: { ...source, options } }, monitor);
  }

  return {
    overview: (input) => engine.perform('queries', 'model.overview', inProject(input)),
    search: (input) => engine.perform('queries', 'model.search', inProject(input)),
    history: (input) => engine.perform('queries', 'model.history', inProject(input)),
    recommend: (input) =>
      engine.perform('queries', 'model.recommend', inProject({ ...input, explain: true })),
    recommendToNewUser: (input) =>
      engine.perform('queries', 'model.recommendToNewUser', inProject({ ...input, explain: true })),
    similar: (input) => engine.perform('queries', 'model.similar', inProject(input)),
    changeLists({ datasetId, changes }) {
      const { name, lists: before } = datasetIn(engine.project.contents, datasetId);
      const given = Object.entries({ ...before, ...changes }).filter(([, part]) => part !== undefined);
      // A number is typed a digit at a time, and undone at once.
      const typed = ['top', 'minRatings'].find((part) => part === Object.keys(changes).join());
      engine.project.editDataset(
        datasetId,
        { lists: given.length > 0 ? Object.fromEntries(given) : undefined },
        { label: `Change the lists of "${name}"`, key: typed && `${typed} ${datasetId}` },
      );
    },
    map: (input, monitor) => engine.perform('queries', 'model.map', inProject(input), monitor),
    refit: ({ runId, choice }) => startRefit(engine, runOf(runId), choice),

    async readItemList(input, monitor) {
      const [file] = await dialogs.open({ title: 'Choose a list of items' });
      if (file === undefined) return null;
      return engine.perform('files', 'model.readItemList', inProject({ ...input, file }), monitor);
    },

    async scorePairs(input, monitor) {
      const [file] = await dialogs.open({ title: 'Choose a table of users and items' });
      if (file === undefined) return null;
      return scorePairs({ ...input, source: { file, options: {} }, keep: PREVIEWED_PAIRS }, monitor);
    },

    async exportPairs(input, monitor) {
      const out = await chooseTable(input.runId, 'scores', input.rows);
      if (!out) return null;
      return { ...(await scorePairs({ ...input, out, keep: PREVIEWED_PAIRS }, monitor)), file: out.file };
    },

    async exportTopLists(input, monitor) {
      const dataset = datasetIn(engine.project.contents, runOf(input.runId).datasetId);
      const out = await chooseTable(input.runId, 'recommendations', input.top * countOf(dataset, 'users'));
      if (!out) return null;
      const { rows, notices } = await engine.perform(
        'files',
        'model.writeTopLists',
        inProject({ ...input, out, choice: new SettingsStore(userDataFolder).localChoice() }),
        monitor,
      );
      return { file: out.file, rows, notices };
    },
  };
};
