import { chunksOf } from '../../../common/arrays.ts';
import type { StringTable } from '../../../common/dataset.ts';
import { displayNames } from '../../../common/datasets/display-names.ts';
import type { GraphVertex } from '../../../common/graphs/vertex-columns.ts';
import { defaultLabelAttribute } from '../../../common/datasets/label-attributes.ts';
import type { Session } from '../../analysis.ts';

const TEXTS_AT_ONCE = 1 << 16;

/** Describes vertices in the user's terms, with the labels of this attribute or else of the default one. */
export function vertexDescriber({ dataset, views }: Session, chosen?: string): (code: number) => GraphVertex {
  const ids = dataset.ids('vertices');
  const nameOf = displayNames(dataset, 'vertices');
  const attribute = chosen ?? defaultLabelAttribute(dataset.record, 'vertices');
  const labels = attribute === undefined ? undefined : views.labels(dataset, 'vertices', attribute);
  return (code) => {
    const label = labels?.codes.read(code, 1)[0] ?? -1;
    return {
      code,
      id: ids.get(code),
      name: nameOf(code),
      ...(label >= 0 && { label: labels!.texts.get(label) }),
    };
  };
}

/** For each text: 3 if it is the one wanted, 2 if it begins with it, 1 if it contains it, and otherwise 0. */
function scoreTexts({ cancel }: Session, texts: StringTable, wanted: string): Uint8Array {
  const scores = new Uint8Array(texts.length);
  for (let start = 0; start < texts.length; start += TEXTS_AT_ONCE) {
    cancel.throwIfCancelled();
    texts.slice(start, Math.min(TEXTS_AT_ONCE, texts.length - start)).forEach((text, at) => {
      const position = text.toLowerCase().indexOf(wanted);
      scores[start + at] = position < 0 ? 0 : position > 0 ? 1 : text.length > wanted.length ? 2 : 3;
    });
  }
  return scores;
}

/** The vertices whose id or display name contains the text, in any case, with the closest first. */
export function findVertices(session: Session, text: string, limit: number): GraphVertex[] {
  const { dataset } = session;
  const wanted = text.trim().toLowerCase();
  const scores = scoreTexts(session, dataset.ids('vertices'), wanted);
  const source = dataset.record.nameAttributes?.vertices;
  const names = source === undefined ? undefined : dataset.attribute('vertices', source);
  if (names?.type === 'text') {
    const ofNames = scoreTexts(session, names.texts, wanted);
    for (const [chunk, start] of chunksOf(names.codes))
      chunk.forEach((name, at) => (scores[start + at] = Math.max(scores[start + at]!, ofNames[name] ?? 0)));
  }
  const found: number[] = [];
  for (const score of [3, 2, 1]) {
    for (let code = -1; found.length < limit && (code = scores.indexOf(score, code + 1)) >= 0;)
      found.push(code);
  }
  return found.map(vertexDescriber(session));
}
