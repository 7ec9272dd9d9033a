import type { Dataset } from '../../../common/dataset.ts';
import { nameAttribute } from '../../../common/datasets/display-names.ts';
import { allTexts } from '../../../common/datasets/text-pages.ts';
import { folded } from '../../../common/search-text.ts';
import type { Session } from '../../analysis.ts';
import type { ModelSide } from '../model.ts';

/** The ids and the names of a dataset's users or items, in memory, so that each keystroke can search them all. */
export class Directory {
  readonly ids: string[];
  /** The id, for one without a name. */
  readonly names: string[];
  readonly hasNames: boolean;
  #folded: { ids: string[]; names: string[] } | undefined;

  constructor(dataset: Dataset, side: ModelSide) {
    const attribute = nameAttribute(dataset, side);
    this.ids = this.names = allTexts(dataset.ids(side));
    this.hasNames = attribute !== undefined;
    if (!attribute) return;
    const texts = allTexts(attribute.texts);
    this.names = Array.from(attribute.codes.read(), (name, code) => texts[name] ?? this.ids[code]!);
  }

  codesNamed(name: string): number[] {
    const codes: number[] = [];
    for (let code = -1; (code = this.names.indexOf(name, code + 1)) >= 0;) codes.push(code);
    return codes;
  }

  /** Whole matches, then those that begin with the text, then those with all its words. `order` breaks ties. */
  search(text: string, order: Int32Array, limit: number): number[] {
    const wanted = folded(text.trim());
    if (wanted === '') return Array.from(order.subarray(0, limit));
    const { ids, names } = (this.#folded ??= this.#fold());
    const words = wanted.split(/\s+/);
    // In the order of the codes, which is that of memory, and so several times faster than `order`.
    const closeness = new Uint8Array(ids.length);
    for (let code = 0; code < ids.length; code++) {
      const name = names[code]!;
      if (ids[code] === wanted || name === wanted) closeness[code] = this.ids[code] === text ? 5 : 4;
      else if (name.startsWith(wanted)) closeness[code] = 3;
      else if (words.every((word) => name.includes(word))) closeness[code] = 2;
      else if (this.hasNames && ids[code]!.includes(wanted)) closeness[code] = 1;
    }
    const tiers: number[][] = [[], [], [], [], []];
    for (const code of order) {
      const tier = closeness[code] ? tiers[5 - closeness[code]]! : undefined;
      if (tier && tier.length < limit) tier.push(code);
    }
    return tiers.flat().slice(0, limit);
  }

  #fold(): { ids: string[]; names: string[] } {
    const ids = this.ids.map(folded);
    return { ids, names: this.hasNames ? this.names.map(folded) : ids };
  }
}

export function directoryOf(session: Session, side: ModelSide): Promise<Directory> {
  const names = session.dataset.record.nameAttributes?.[side];
  return session.resident(
    `${side} directory`,
    names ?? null,
    async () => new Directory(session.dataset, side),
  );
}
