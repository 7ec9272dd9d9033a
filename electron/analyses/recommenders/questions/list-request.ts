// A dataset's list settings as a question and in words, the same for the screen and for the files made from it.
import { formatQuantity } from '../../../common/format.ts';
import type { ListSettings, PickedList } from '../../../common/datasets/list-settings.ts';
import { USUAL_LIST_LENGTH, type ListRequest } from './answers.ts';

function idsOf(list: PickedList | undefined): string[] | undefined {
  const ids = [...(list?.picked.map(({ id }) => id) ?? []), ...(list?.fromFile?.ids ?? [])];
  return ids.length > 0 ? [...new Set(ids)] : undefined;
}

export function listRequestOf(settings: ListSettings = {}): ListRequest {
  const { top = USUAL_LIST_LENGTH, where, allow, deny, minRatings, includeSeen } = settings;
  return { top, includeSeen, restriction: { where, allow: idsOf(allow), deny: idsOf(deny), minRatings } };
}

/** Empty if nothing was chosen but the length. */
export function describeRestriction({ restriction = {}, includeSeen }: ListRequest): string {
  const { where = [], allow, deny, minRatings } = restriction;
  const parts = [
    ...where,
    minRatings !== undefined && `at least ${formatQuantity(minRatings, 'rating')}`,
    allow && `${formatQuantity(allow.length, 'item')} allowed`,
    deny && `${formatQuantity(deny.length, 'item')} denied`,
    includeSeen !== undefined && `${includeSeen ? 'with' : 'without'} a user’s own items`,
  ];
  return parts.filter(Boolean).join(' · ');
}
