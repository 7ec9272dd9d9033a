import { chunksOf } from '../arrays.ts';
import type { Dataset } from '../dataset.ts';
import { InputError } from '../errors.ts';
import { nameAttribute } from './display-names.ts';

const LISTED_IDS = 5;

/** The code of the vertex that a user names: by its id, or else by a display name that no other has. */
export function vertexNamed(dataset: Dataset, text: string): number {
  const ids = dataset.ids('vertices');
  const code = ids.codeOf(text);
  if (code >= 0) return code;
  const names = nameAttribute(dataset, 'vertices');
  const wanted = names?.texts.codeOf(text) ?? -1;
  const found: number[] = [];
  for (const [chunk, start] of wanted < 0 ? [] : chunksOf(names!.codes)) {
    for (let at = -1; found.length <= LISTED_IDS && (at = chunk.indexOf(wanted, at + 1)) >= 0;)
      found.push(start + at);
  }
  if (found.length === 1) return found[0]!;
  const { name } = dataset.record;
  if (found.length === 0)
    throw new InputError(`${name} has no vertex with the id ${names ? 'or name ' : ''}"${text}".`);
  const some = found.slice(0, LISTED_IDS).map((each) => `"${ids.get(each)}"`);
  throw new InputError(
    `Several vertices of ${name} are called "${text}". Give the id of one: ${some.join(', ')}${found.length > LISTED_IDS ? ' and others' : ''}.`,
  );
}
