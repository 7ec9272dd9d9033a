import type { StringTable } from '../../../common/dataset.ts';
import { allTexts } from '../../../common/datasets/text-pages.ts';
import { NO_LABEL } from './labels.ts';
import type { Finished } from './spec.ts';
import { InputError } from '../../../common/errors.ts';
import { randomWord } from '../../../common/random-word.ts';
import type { Session } from '../../analysis.ts';
import { chooseAttribute } from '../../mining/matching/labels.ts';
import { orderBy } from '../vertices/order.ts';

export interface KnownLabels {
  attribute: string;
  texts: StringTable;
  /** The texts that were taken, unasked, to mean no label. */
  placeholders: string[];
  /** Each vertex's label as a code of `texts`, or −1. */
  given: Int32Array;
  /** The same, without those that are held out. */
  known: Int32Array;
  heldOut: Int32Array;
  /** How many vertices are known to have each label. */
  counts: Int32Array;
  /** The labels that some vertex is known to have, the commonest first. */
  used: Int32Array;
}

/** At least one is held out if any is asked for, and at least one stays. */
function chooseHeldOut(labelled: Int32Array, share: number, seed: number): Int32Array {
  const count = Math.min(
    labelled.length - 1,
    Math.max(Math.ceil(share), Math.round(share * labelled.length)),
  );
  for (let at = 0; at < count; at++) {
    const other = at + Math.floor((randomWord(seed, at) / 2 ** 32) * (labelled.length - at));
    [labelled[at], labelled[other]] = [labelled[other]!, labelled[at]!];
  }
  return labelled.subarray(0, count);
}

export function knownLabels(
  session: Session,
  { label, unknown, holdOut, seed }: Finished['parameters'],
): KnownLabels {
  const { dataset, views } = session;
  const attribute = chooseAttribute(session, 'vertices', label)!;
  const { codes, texts } = views.labels(dataset, 'vertices', attribute);
  if (unknown && texts.codeOf(unknown) < 0)
    throw new InputError(`No vertex has "${unknown}" as its ${attribute}.`);
  const placeholders = unknown === undefined ? allTexts(texts).filter((text) => NO_LABEL.test(text)) : [];
  const none = (unknown ? [unknown] : placeholders).map((text) => texts.codeOf(text));
  const given = codes.read().map((code) => (none.includes(code) ? -1 : code));
  const labelled = given.map((_, vertex) => vertex).filter((vertex) => given[vertex]! >= 0);
  if (labelled.length === 0) throw new InputError(`No vertex has a label in "${attribute}".`);

  const heldOut = chooseHeldOut(labelled, holdOut, seed);
  const known = given.slice();
  for (const vertex of heldOut) known[vertex] = -1;
  const counts = new Int32Array(texts.length);
  for (const code of known) if (code >= 0) counts[code]!++;
  const used = orderBy(counts, 'descending').filter((code) => counts[code]! > 0);
  return { attribute, texts, placeholders, given, known, heldOut, counts, used };
}
