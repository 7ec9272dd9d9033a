import { z } from 'zod';
import { chunksOf } from '../../../common/arrays.ts';
import { InputError } from '../../../common/errors.ts';
import type { LabelCounts } from '../match/pages.ts';
import {
  defaultLabelAttribute,
  unchosenLabel,
  type LabelOwner,
} from '../../../common/datasets/label-attributes.ts';
import type { Session } from '../../analysis.ts';

/** The attribute to read labels from. Undefined if there are none to choose from. */
export function chooseAttribute(
  { dataset }: Session,
  owner: LabelOwner,
  chosen?: string,
): string | undefined {
  const problem = unchosenLabel(dataset.record, owner, chosen);
  if (problem !== undefined) throw new InputError(problem);
  return chosen ?? defaultLabelAttribute(dataset.record, owner);
}

export const labelQuerySchema = z.object({
  owner: z.enum(['vertices', 'rows']).default('vertices'),
  attribute: z.string().optional(),
  /** Keeps the labels that contain this, in any case. */
  filter: z.string().default(''),
  limit: z.int().min(1).max(100_000).default(1000),
});

export function countLabels(
  { dataset, views }: Session,
  { owner, filter, limit, ...query }: z.infer<typeof labelQuerySchema>,
): LabelCounts {
  const attribute = query.attribute ?? defaultLabelAttribute(dataset.record, owner);
  if (attribute === undefined) return { attribute: null, labels: [], total: 0 };
  const { codes, texts } = views.labels(dataset, owner, attribute);
  const counts = new Float64Array(texts.length);
  for (const [chunk] of chunksOf(codes)) for (const code of chunk) if (code >= 0) counts[code]!++;
  const used = [...counts.keys()].filter((code) => counts[code]! > 0).sort((a, b) => counts[b]! - counts[a]!);
  const labels: LabelCounts['labels'] = [];
  for (const code of used) {
    if (labels.length === limit) break;
    const label = texts.get(code);
    if (label.toLowerCase().includes(filter.toLowerCase())) labels.push({ label, count: counts[code]! });
  }
  return { attribute, labels, total: used.length };
}
