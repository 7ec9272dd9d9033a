import { z } from 'zod';
import { datasetFilterSchema } from '../../../common/datasets/filter.ts';
import { asQuestion, importOptionsSchema, sideTableSchema } from '../../../common/import/options.ts';
import type { PreviewOutcome } from '../../../common/import/preview.ts';
import { filterDataset } from '../../datasets/filter-dataset.ts';
import { call, chosenPath, job } from '../call.ts';
import { keep, newDatasetShape, twinOr } from '../new-datasets.ts';
import { backendChoiceSchema } from '../../../common/backend/device.ts';

const side = sideTableSchema.extend({ file: chosenPath });
const reading = z.object({
  file: chosenPath,
  options: importOptionsSchema
    .extend({ nodes: side.optional(), sideTables: z.array(side).optional() })
    .default({}),
});

// The readers are loaded only by a worker that reads.
export const importCalls = {
  arrange: job('Reading the start of the files', z.object({ files: z.array(chosenPath) })).work(
    'queries',
    async ({ files }, { monitor }) =>
      (await import('../../import/arrange-files.ts')).arrangeFiles(files, monitor),
  ),

  describes: call(z.object({ file: chosenPath, datasetIds: z.array(z.string()) })).work(
    'queries',
    async (request, { monitor }) =>
      (await import('../../datasets/described-dataset.ts')).describedDataset(request, monitor),
  ),

  preview: job('Reading the start of a file', reading).work(
    'queries',
    async ({ file, options }, { monitor }): Promise<PreviewOutcome> =>
      (await import('../../import/preview.ts')).previewFile(file, options, monitor).catch(asQuestion),
  ),

  previewSide: call(z.object({ side, kind: importOptionsSchema.shape.kind.unwrap() })).work(
    'queries',
    async ({ side, kind }, { monitor }) =>
      (await import('../../import/preview.ts')).previewSideTable(side, kind, monitor),
  ),

  /** Adds the dataset to the project: with a filter, only what passes. `report` is what reading the whole file found. */
  file: job(
    'Importing',
    reading.extend({
      filter: datasetFilterSchema.optional(),
      isValueGuessed: z.boolean().optional(),
      reuse: newDatasetShape.reuse,
      threads: backendChoiceSchema.shape.threads,
    }),
  ).both(
    'files',
    async ({ project, file, options, isValueGuessed, filter, reuse, threads }, { monitor }) => {
      const { importFile } = await import('../../import/import-file.ts');
      const whole = await importFile(
        { file, options, isValueGuessed, threads, workingFolder: project.folder },
        monitor,
      ).catch(asQuestion);
      if ('question' in whole) return whole;
      const { name } = options;
      const parent = { project: { ...project, datasets: [whole] }, datasetId: whole.id };
      const record = filter ? await filterDataset({ ...parent, filter, name }, monitor) : whole;
      return { record: await twinOr(record, { project, name, reuse }, monitor), report: whole.report };
    },
    async (input, { engine: { project }, work }) => {
      const outcome = await work(input);
      return 'question' in outcome ? outcome : { ...outcome, record: keep(project, outcome.record) };
    },
  ),
};
