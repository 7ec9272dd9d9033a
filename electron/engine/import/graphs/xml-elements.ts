// What GraphML and GEXF share: attributes declared once with a default, and nodes that may hold further nodes.
import type { XmlAttributes } from '../source/xml.ts';
import { takeAttribute, type ElementSink, type GraphSink } from './graph-sink.ts';

export interface Declaration {
  /** Which elements may have it. */
  scope: 'node' | 'edge' | 'all';
  name: string;
  type?: string;
}

export interface Element {
  tag: 'node' | 'edge';
  own: XmlAttributes;
  line: number;
  values: Map<string, string>;
  directed?: boolean;
  /** It stands for an element that is given elsewhere. */
  isReference?: boolean;
}

/** A boolean that is written as a digit would otherwise be taken for a number. */
function spelled(value: string, declaration: Declaration | undefined): string {
  const text = value.trim();
  return declaration?.type === 'boolean' && /^[01]$/.test(text) ? String(text === '1') : text;
}

export class Elements {
  readonly #sink: GraphSink;
  readonly #chosen: ElementSink;
  readonly #declarations = new Map<string, Declaration>();
  readonly #defaults = new Map<Declaration, string>();
  readonly #open: Element[] = [];

  constructor(sink: GraphSink, chosen: ElementSink = sink) {
    this.#sink = sink;
    this.#chosen = chosen;
  }

  get current(): Element | undefined {
    return this.#open.at(-1);
  }

  declare(id: string, declaration: Declaration, type: string | undefined): Declaration {
    this.#declarations.set(`${declaration.scope} ${id}`, Object.assign(declaration, { type }));
    if (type === 'string' && declaration.scope !== 'edge')
      this.#sink.textAttribute('vertices', declaration.name);
    if (type === 'string' && declaration.scope !== 'node') this.#sink.textAttribute('rows', declaration.name);
    return declaration;
  }

  setDefault(declaration: Declaration, value: string): void {
    this.#defaults.set(declaration, spelled(value, declaration));
  }

  begin({ tag, own, line, directed, isReference }: Omit<Element, 'values'>): Element {
    const values = new Map<string, string>();
    for (const [{ scope, name }, value] of this.#defaults) {
      if (scope === tag || scope === 'all') values.set(name, value);
    }
    this.#open.push({ tag, own, line, directed, isReference, values });
    return this.current!;
  }

  /** Gives the open element a value for the attribute that was declared as `id`. */
  set(id: string, value: string): void {
    const element = this.current;
    const declaration =
      this.#declarations.get(`${element?.tag} ${id}`) ?? this.#declarations.get(`all ${id}`);
    element?.values.set(declaration?.name ?? id, spelled(value, declaration));
  }

  end(): void {
    const { tag, own, line, values, directed, isReference } = this.#open.pop()!;
    if (isReference) return;
    const attributes = values.size > 0 ? [...values] : [];
    if (tag === 'node') return this.#chosen.vertex({ id: own.id?.trim() ?? '', line, attributes });
    const given = takeAttribute(attributes, 'weight');
    const weight = own.weight?.trim() ?? given;
    const [source, target] = [own.source?.trim() ?? '', own.target?.trim() ?? ''];
    this.#chosen.edge({ source, target, line, weight, directed, attributes });
  }
}
