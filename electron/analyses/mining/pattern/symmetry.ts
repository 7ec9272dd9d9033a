// Symmetries by colour refinement. A colour is a hash of all that is known about a vertex, so equal colours
// are necessary for a symmetry, and each map that they suggest is checked in full. The group is never listed:
// its order is the product of the orbits met while the vertices are fixed one by one.
import { linksKey, type Constraints } from './constraints.ts';

function mix(a: number, b: number): number {
  let hash = Math.imul(a ^ (a >>> 15), 0x85ebca6b) + Math.imul(b + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Numbers texts by their sorted order, which does not depend on how the vertices are numbered. */
function ranks(keys: string[]): number[] {
  const rankOf = new Map([...new Set(keys)].sort().map((key, rank) => [key, rank]));
  return keys.map((key) => rankOf.get(key)!);
}

function cellOf(colours: number[], colour: number): number[] {
  return colours.flatMap((other, vertex) => (other === colour ? [vertex] : []));
}

/** The least colour that several vertices share. */
function sharedColour(colours: number[]): number | undefined {
  return colours.toSorted((a, b) => a - b).find((colour, at, sorted) => colour === sorted[at + 1]);
}

function byColour(colours: number[]): number[] {
  return [...colours.keys()].sort((a, b) => colours[a]! - colours[b]!);
}

/** The permutations of a pattern's vertices that keep every constraint. */
export class Symmetry {
  readonly #size: number;
  readonly #labels: number[];
  readonly #links: number[];
  readonly #start: number[];
  readonly #rigid: boolean;

  constructor({ labels, links }: Constraints) {
    this.#size = labels.length;
    this.#labels = ranks(labels.map((label) => JSON.stringify(label ?? null)));
    this.#links = ranks(links.flat().map(linksKey));
    this.#start = this.#refine(this.#labels);
    this.#rigid = sharedColour(this.#start) === undefined;
  }

  /** The classes of vertices that are interchangeable while the `fixed` ones stay in place. Those are left out. */
  orbits(fixed: readonly number[] = []): number[][] {
    const free = [...this.#labels.keys()].filter((vertex) => !fixed.includes(vertex));
    return this.#rigid ? free.map((vertex) => [vertex]) : this.#orbitsIn(this.#fix(this.#start, fixed), free);
  }

  /** How many symmetries leave the `fixed` vertices in place. */
  order(fixed: readonly number[] = []): bigint {
    let order = 1n;
    let colours = this.#fix(this.#start, fixed);
    for (let shared; (shared = sharedColour(colours)) !== undefined;) {
      const vertex = colours.indexOf(shared);
      order *= BigInt(this.#orbitIn(colours, vertex).length);
      colours = this.#fix(colours, [vertex]);
    }
    return order;
  }

  /** An order of the vertices in which all renumberings of one pattern read the same. */
  canonicalOrder(): number[] {
    const spell = (order: number[]): string =>
      order.map((a) => [this.#labels[a], order.map((b) => this.#link(a, b))]).join();
    const best = (colours: number[]): number[] => {
      const shared = sharedColour(colours);
      if (shared === undefined) return byColour(colours);
      return this.#orbitsIn(colours, cellOf(colours, shared))
        .map(([vertex]) => best(this.#fix(colours, [vertex!])))
        .reduce((a, b) => (spell(a) <= spell(b) ? a : b));
    };
    return best(this.#start);
  }

  #link(a: number, b: number): number {
    return this.#links[a * this.#size + b]!;
  }

  #refine(start: number[]): number[] {
    for (let colours = start; ;) {
      const next = colours.map((own, a) => {
        let sum = 0;
        for (let b = 0; b < this.#size; b++) sum = (sum + mix(colours[b]!, this.#link(a, b))) | 0;
        return mix(own, sum);
      });
      if (new Set(next).size <= new Set(colours).size) return colours;
      colours = next;
    }
  }

  #fix(colours: number[], vertices: readonly number[]): number[] {
    return this.#refine(colours.map((colour, vertex) => mix(colour, vertices.indexOf(vertex))));
  }

  #keepsAll(map: number[]): boolean {
    return map.every(
      (image, a) =>
        this.#labels[a] === this.#labels[image] &&
        map.every((other, b) => this.#link(a, b) === this.#link(image, other)),
    );
  }

  /** Whether some symmetry turns one colouring into the other. */
  #equivalent(from: number[], to: number[]): boolean {
    const [sources, targets] = [byColour(from), byColour(to)];
    if (sources.some((source, at) => from[source] !== to[targets[at]!])) return false;
    const map: number[] = [];
    sources.forEach((source, at) => (map[source] = targets[at]!));
    if (this.#keepsAll(map)) return true;
    const shared = sharedColour(from);
    if (shared === undefined) return false;
    const narrowed = this.#fix(from, [from.indexOf(shared)]);
    return cellOf(to, shared).some((target) => this.#equivalent(narrowed, this.#fix(to, [target])));
  }

  #orbitIn(colours: number[], vertex: number): number[] {
    let pinned: number[] | undefined;
    return cellOf(colours, colours[vertex]!).filter(
      (other) =>
        other === vertex ||
        this.#equivalent((pinned ??= this.#fix(colours, [vertex])), this.#fix(colours, [other])),
    );
  }

  #orbitsIn(colours: number[], vertices: number[]): number[][] {
    const orbits: number[][] = [];
    for (const vertex of vertices) {
      if (!orbits.some((orbit) => orbit.includes(vertex))) orbits.push(this.#orbitIn(colours, vertex));
    }
    return orbits;
  }
}
