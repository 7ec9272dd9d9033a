import type { Attribute, Dataset, Domain } from '../dataset.ts';
import { pickCodes } from '../table-batches.ts';
import type { CodedTexts } from '../table.ts';

/** The attribute that holds a domain's display names, if it has any. */
export function nameAttribute(
  dataset: Dataset,
  domain: Domain,
): Extract<Attribute, { type: 'text' }> | undefined {
  const source = dataset.record.nameAttributes?.[domain];
  const names = source === undefined ? undefined : dataset.attribute(domain, source);
  return names?.type === 'text' ? names : undefined;
}

/** Gives the name to show for each code of a domain: the one from a side table, or else the id. */
export function displayNames(dataset: Dataset, domain: Domain): (code: number) => string {
  const ids = dataset.ids(domain);
  const names = nameAttribute(dataset, domain);
  if (!names) return (code) => ids.get(code);
  return (code) => {
    const name = names.codes.read(code, 1)[0]!;
    return name < 0 ? ids.get(code) : names.texts.get(name);
  };
}

/** As `displayNames`, for a column of a table. It is absent if the domain has no names. */
export function namesColumn(
  dataset: Dataset,
  domain: Domain,
): ((codes: Int32Array) => CodedTexts) | undefined {
  const names = nameAttribute(dataset, domain);
  if (!names) return undefined;
  const [nameCodes, ids] = [names.codes.read(), dataset.ids(domain)];
  return (codes) => ({
    codes: pickCodes(nameCodes, codes),
    texts: names.texts,
    otherwise: { codes, texts: ids },
  });
}
