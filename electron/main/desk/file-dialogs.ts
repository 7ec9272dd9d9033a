// Calls that ask for a file. One with the name of an engine's call takes its place. All give null if the user backs out.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { PairScores } from '../../analyses/recommenders/questions/answers.ts';
import { countOf } from '../../common/dataset.ts';
import { CancelledError, InputError } from '../../common/errors.ts';
import { idsFileOf, exportFormatSchema, formatTitles, type ExportFormat } from '../../common/export.ts';
import type { PairsFile } from '../../common/import/pairs.ts';
import type { Monitor } from '../../common/progress.ts';
import { fileParameters } from '../../engine/project/passed-on.ts';
import { ofRun } from '../../engine/api/call.ts';
import { exportCalls } from '../../engine/api/calls/export.ts';
import { miningCalls } from '../../engine/api/calls/mining.ts';
import { modelCalls } from '../../engine/api/calls/model.ts';
import { pictureCalls } from '../../engine/api/calls/picture.ts';
import { runsCalls } from '../../engine/api/calls/runs.ts';
import { tableCalls } from '../../engine/api/calls/table.ts';
import { datasetIn, runIn } from '../../engine/project/contents.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { tableFormatsFor } from '../../engine/export/write-table.ts';
import { chooseOutput, fileNameFor, mayReplace } from './choose-output.ts';
import { deskCall, deskJob, type Desk } from './desktop.ts';

const PREVIEWED_PAIRS = 1000;
const dataExtensions =
  'csv tsv txt dat data inter edges edgelist el gz zip parquet jsonl ndjson json xlsx mtx graphml gexf gml net paj lg graph xml';

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The calls declare their own types.
export function fileDialogs({ api, dialogs, settings, mayRead }: Desk) {
  const choose = (title: string, name: string, ...formats: ExportFormat[]): Promise<string | undefined> =>
    chooseOutput(dialogs, {
      title,
      defaultPath: fileNameFor(name, formats[0]!),
      filters: formats.map((format) => ({ name: formatTitles[format], extensions: [format] })),
    });

  /** The file is named after the dataset or the run that has this id. */
  async function exportTable<T>(
    id: string,
    what: string,
    rows: number,
    write: (file: string) => Promise<T>,
  ): Promise<T | null> {
    const file = await choose(`Export ${what}`, `${nameOf(id)} ${what}`, ...tableFormatsFor(rows));
    return file ? write(file) : null;
  }

  function nameOf(id: string | null | undefined): string {
    const { datasets, runs } = api.records;
    const whole = api.state.file ? api.state : (datasets[0] ?? api.state);
    return ([...datasets, ...runs].find((record) => record.id === id) ?? whole).name;
  }

  /** Asks the user whatever the reader cannot settle, and returns the file with the answers. */
  async function scorePairs(
    request: { runId: string; source: PairsFile; out?: { file: string; byteOrderMark: true } },
    monitor: Monitor,
  ): Promise<PairScores & { source: PairsFile }> {
    const { source } = request;
    const outcome = await api.model.scorePairs({ ...request, keep: PREVIEWED_PAIRS }, monitor);
    if (!('question' in outcome)) return { ...outcome, source };
    const { message, choices } = outcome.question;
    const buttons = [...choices.map(({ label }) => label), 'Cancel'];
    const choice = await dialogs.message({ type: 'question', message, buttons, cancelId: choices.length });
    if (choice === choices.length) throw new CancelledError();
    const options = { ...source.options, [outcome.question.option]: choices[choice]!.value };
    return scorePairs({ ...request, source: { ...source, options } }, monitor);
  }

  return {
    import: {
      choose: deskCall(z.enum(['data', 'side-table']), (purpose) =>
        dialogs.open({
          title: purpose === 'data' ? 'Open data' : 'Choose a table of names and attributes',
          multiple: true,
          // Formats are told by content, so any name will do.
          filters: [
            { name: 'All files', extensions: ['*'] },
            { name: 'Tables and graphs', extensions: dataExtensions.split(' ') },
          ],
        }),
      ),
    },

    export: {
      saveChart: deskCall(
        z.object({ name: z.string(), format: z.enum(['png', 'svg']), bytes: z.instanceof(Uint8Array) }),
        async ({ name, format, bytes }) => {
          const file = await choose('Save chart', name, format);
          if (file) await replaceFile(file, (partial) => writeFile(partial, bytes));
          return file ?? null;
        },
      ),
      write: deskJob(
        'Exporting',
        exportCalls.offers.input.extend({ name: z.string(), format: exportFormatSchema }),
        async ({ subjectId = null, name, format }, monitor) => {
          const file = await choose('Export', `${nameOf(subjectId)} ${name}`, format);
          if (!file || (format === 'npy' && !(await mayReplace(dialogs, idsFileOf(file))))) return null;
          const request = { subjectId, name, file, byteOrderMark: true, choice: settings.localChoice() };
          const written = await api.export.write(request, monitor);
          if (written.rivals) throw new InputError(`There is no "${name}" to export as .${format}.`);
          return written;
        },
      ),
    },

    mining: {
      /** `total` is how many there are, if that is known. */
      exportMatches: deskJob(
        'Exporting matches',
        miningCalls.exportMatches.input.omit({ file: true }).extend({ total: z.number().optional() }),
        ({ total = Infinity, ...input }, monitor) =>
          exportTable(input.datasetId, 'matches', Math.min(total, input.limit ?? Infinity), (file) =>
            api.mining.exportMatches({ ...input, file }, monitor),
          ),
      ),
      exportEvidence: deskJob(
        'Exporting rows',
        miningCalls.exportEvidence.input.omit({ file: true }).extend({ total: z.int() }),
        ({ total, ...input }, monitor) =>
          exportTable(input.datasetId, 'rows', total, (file) =>
            api.mining.exportEvidence({ ...input, file }, monitor),
          ),
      ),
    },

    picture: {
      write: deskJob(
        'Saving the picture',
        pictureCalls.write.input.omit({ file: true }).extend({ format: z.enum(['png', 'svg']) }),
        async ({ format, ...input }, monitor) => {
          const file = await choose('Save picture', nameOf(input.datasetId), format);
          return file ? api.picture.write({ ...input, file }, monitor) : null;
        },
      ),
    },

    table: {
      export: deskJob(
        'Exporting the table',
        tableCalls.export.input.omit({ file: true }),
        async (input, monitor) => {
          const { total } = await api.table.page({ ...input, start: 0, count: 0 }, monitor);
          return exportTable(input.datasetId, input.query.of, total, (file) =>
            api.table.export({ ...input, file }, monitor),
          );
        },
      ),
    },

    model: {
      readItemList: deskJob('Reading the list', ofRun, async ({ runId }, monitor) => {
        const [file] = await dialogs.open({ title: 'Choose a list of items' });
        return file ? api.model.readItemList({ runId, file }, monitor) : null;
      }),
      scorePairs: deskJob('Scoring pairs', ofRun, async ({ runId }, monitor) => {
        const [file] = await dialogs.open({ title: 'Choose a table of users and items' });
        return file ? scorePairs({ runId, source: { file, options: {} } }, monitor) : null;
      }),
      exportPairs: deskJob(
        'Exporting scores',
        modelCalls.scorePairs.input.pick({ runId: true, source: true }).extend({ rows: z.int().default(0) }),
        ({ rows, ...input }, monitor) =>
          exportTable(input.runId, 'scores', rows, async (file) => ({
            ...(await scorePairs({ ...input, out: { file, byteOrderMark: true } }, monitor)),
            file,
          })),
      ),
      exportTopLists: deskJob(
        'Exporting recommendations',
        modelCalls.writeTopLists.input.omit({ out: true, choice: true }),
        async (input, monitor) => {
          const dataset = datasetIn(api.records, runIn(api.records, input.runId).datasetId);
          const choice = settings.localChoice();
          return exportTable(input.runId, 'recommendations', input.top * countOf(dataset, 'users'), (file) =>
            api.model.writeTopLists({ ...input, choice, out: { file, byteOrderMark: true } }, monitor),
          );
        },
      ),
    },

    runs: {
      /** For a parameter that refers to one. */
      chooseFile: deskCall(
        z.object({ title: z.string() }),
        async ({ title }) => (await dialogs.open({ title }))[0] ?? null,
      ),
      resume: deskCall(runsCalls.resume.input.omit({ files: true }), async ({ id, choice }) => {
        const files: Record<string, string> = {};
        for (const [key, file] of fileParameters(runIn(api.records, id))) {
          if (path.isAbsolute(file) || (await api.runs.hasCheckpoint({ id }))) {
            if (await mayRead(file)) continue;
            return;
          }
          // A saved project keeps only the file's name.
          const [found] = await dialogs.open({ title: `Find ${file}, which this run reads` });
          if (found === undefined) return;
          files[key] = found;
        }
        await api.runs.resume({ id, choice, files });
      }),
    },
  };
}
