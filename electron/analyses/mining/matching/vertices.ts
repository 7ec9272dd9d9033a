import { chunksOf } from '../../../common/arrays.ts';
import type { StringTable } from '../../../common/dataset.ts';
import { displayNames, nameAttribute } from '../../../common/datasets/display-names.ts';
import { textPages } from '../../../common/datasets/text-pages.ts';
import type { GraphVertex } from '../../../common/graphs/vertex-columns.ts';
import { defaultLabelAttribute } from '../../../common/datasets/label-attributes.ts';
import type { Session } from '../../analysis.ts';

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
  for (const [page, start] of textPages(texts, cancel)) {
    page.forEach((text, at) => {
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
  const names = nameAttribute(dataset, 'vertices');
  if (names) {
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
