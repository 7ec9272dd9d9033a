import path from 'node:path';
import { z } from 'zod';
import type { AttributeRecord, Dataset } from '../../../common/dataset.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { InputError } from '../../../common/errors.ts';
import {
  asQuestion,
  attributeEditsSchema,
  sideTableSchema,
  type ImportQuestion,
} from '../../../common/import/options.ts';
import type { ImportReport } from '../../../common/import/report.ts';
import { withDataset } from '../../datasets/with-dataset.ts';
import { excerpt } from '../../import/report-builder.ts';
import { datasetIn } from '../../project/contents.ts';
import { call, chosenPath, job, ofDataset } from '../call.ts';

export interface AttributeSummary extends AttributeRecord {
  /** Its first distinct values. */
  examples: string[];
  isCategory: boolean;
}

/** `report` is what reading the added tables found. */
type EditOutcome = { report: ImportReport } | { question: ImportQuestion };

const EXAMPLES = 4;
const SEARCHED_VALUES = 1 << 16;

function summaryOf(dataset: Dataset, record: AttributeRecord): AttributeSummary {
  const attribute = dataset.attribute(record.owner, record.name);
  const examples =
    attribute.type === 'text'
      ? attribute.texts.slice(0, Math.min(EXAMPLES, attribute.texts.length))
      : [...new Set(attribute.values.read(0, Math.min(SEARCHED_VALUES, attribute.values.length)))]
          .filter(Number.isFinite)
          .slice(0, EXAMPLES)
          .map(String);
  return { ...record, examples: examples.map(excerpt), isCategory: isCategory(dataset, record) };
}

const editsSchema = attributeEditsSchema.extend({
  sideTables: z.array(sideTableSchema.omit({ addsIds: true }).extend({ file: chosenPath })).optional(),
});

export const attributesCalls = {
  /** Those of the ids come first. */
  page: call(ofDataset.extend({ start: z.int().min(0), count: z.int().min(0) })).work('queries', (request) =>
    withDataset(request, (dataset) => {
      const all = dataset.record.attributes.toSorted(
        (a, b) => Number(a.owner === 'rows') - Number(b.owner === 'rows'),
      );
      const shown = all.slice(request.start, request.start + request.count);
      return { rows: shown.map((record) => summaryOf(dataset, record)), total: all.length };
    }),
  ),

  /** Adds tables to a dataset, and chooses its names and categories, as one step to undo. */
  edit: job('Adding names and attributes', ofDataset.extend({ edits: editsSchema })).both(
    'files',
    async (request, { monitor }) => {
      const { addAttributes } = await import('../../datasets/add-attributes.ts');
      return addAttributes(request, monitor).catch(asQuestion);
    },
    // Edits number their files in turn, so each waits for the one before.
    ({ datasetId, edits }, { engine, work }) =>
      engine.inTurn(async (): Promise<EditOutcome> => {
        const { project } = engine;
        const before = datasetIn(project.contents, datasetId);
        const outcome = await work({ datasetId, edits });
        if ('question' in outcome) return outcome;
        const now = datasetIn(project.contents, datasetId);
        if (now.attributes !== before.attributes || now.nameAttributes !== before.nameAttributes)
          throw new InputError(`The attributes of ${now.name} were changed meanwhile. Try again.`);
        const files = edits.sideTables?.map(({ file }) => `"${path.basename(file)}"`).join(' and ');
        const label = files
          ? `Add ${files}`
          : `Change the ${(edits.namesFrom ?? edits.showIds) ? 'names' : 'attributes'} of "${now.name}"`;
        project.editDataset(datasetId, outcome.changes, { label }, outcome.results);
        return { report: outcome.report };
      }),
  ),
};
