import {
  endpointDomains,
  type AttributeRecord,
  type DatasetKind,
  type Domain,
} from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { limits } from '../limits.ts';
import { AttributeWriter } from './attribute-writer.ts';
import { Dictionary, type Cells } from './dictionary.ts';

/** A dataset's ids in memory, with the names and attributes that are being gathered for it. */
export class DescribedIds {
  readonly kind: DatasetKind;
  readonly attributes: AttributeWriter[] = [];
  /** The attribute that gives each domain its display names. */
  readonly names = new Map<Domain, AttributeWriter>();
  labelAttribute: string | undefined;
  readonly #ids = new Map<Domain, Dictionary>();
  readonly #earlier: readonly AttributeRecord[];

  /** `earlier` are the attributes that the dataset has already. */
  constructor(kind: DatasetKind, earlier: readonly AttributeRecord[] = []) {
    this.kind = kind;
    this.#earlier = earlier;
    for (const domain of new Set(endpointDomains(kind))) this.#ids.set(domain, new Dictionary());
  }

  get nameAttributes(): Partial<Record<Domain, string>> {
    return Object.fromEntries([...this.names].map(([domain, { name }]) => [domain, name]));
  }

  ids(domain: Domain): Dictionary {
    return this.#ids.get(domain)!;
  }

  /** −1 where no id has that display name, or several have. */
  findByName(domain: Domain, cells: Cells): Int32Array {
    return this.names.get(domain)?.holdersOf(cells) ?? new Int32Array(cells.picks.length).fill(-1);
  }

  /** A name that is taken gets a number. */
  addAttribute(owner: AttributeRecord['owner'], wanted: string): AttributeWriter {
    const all = [...this.#earlier, ...this.attributes];
    if (all.length >= limits.attributes)
      throw new InputError(`The data has more than ${limits.attributes} attributes, which is the limit.`);
    const taken = new Set(all.filter((other) => other.owner === owner).map((other) => other.name));
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    this.attributes.push(new AttributeWriter(owner, name));
    return this.attributes.at(-1)!;
  }

  useAsNames(domain: Domain, attribute: AttributeWriter): void {
    attribute.isText = true;
    const earlier = this.names.get(domain);
    if (earlier && !this.attributes.includes(earlier)) earlier.release();
    this.names.set(domain, attribute);
  }

  /** Makes the attribute's values the ids, if each id has one of its own. Codes stay as they are. */
  takeIdsFrom(domain: Domain, attribute: AttributeWriter): boolean {
    const ids = attribute.asIds(this.ids(domain).size);
    if (!ids) return false;
    this.ids(domain).release();
    this.#ids.set(domain, ids);
    return true;
  }

  close(): void {
    const writers = new Set([...this.attributes.splice(0), ...this.names.values()]);
    for (const owner of [...this.#ids.values(), ...writers]) owner.release();
    this.#ids.clear();
    this.names.clear();
  }
}
