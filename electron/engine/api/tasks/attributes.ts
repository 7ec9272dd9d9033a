import type { AttributeRecord, Dataset } from '../../../common/dataset.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { asQuestion, type AttributeEdits } from '../../../common/import/options.ts';
import type { AttributeSummary } from '../../../common/rpc/attributes.ts';
import { addAttributes } from '../../datasets/add-attributes.ts';
import { withDataset, type DatasetRequest } from '../../datasets/with-dataset.ts';
import { excerpt } from '../../import/report-builder.ts';
import type { Tasks } from './task.ts';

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

export const attributesTasks = {
  /** Those of the ids come first. */
  page: (request: DatasetRequest & { start: number; count: number }) =>
    withDataset(request, (dataset) => {
      const all = dataset.record.attributes.toSorted(
        (a, b) => Number(a.owner === 'rows') - Number(b.owner === 'rows'),
      );
      const shown = all.slice(request.start, request.start + request.count);
      return { rows: shown.map((record) => summaryOf(dataset, record)), total: all.length };
    }),
  add: (request: DatasetRequest & { edits: AttributeEdits }, { monitor }) =>
    addAttributes(request, monitor).catch(asQuestion),
} satisfies Tasks;
