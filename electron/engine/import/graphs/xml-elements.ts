// What GraphML and GEXF share: attributes declared once with a default, and nodes that may hold further nodes.
import type { XmlAttributes } from '../source/xml.ts';
import type { GraphSink } from './graph-sink.ts';

export interface Declaration {
  /** Which elements may have it. */
  scope: 'node' | 'edge' | 'all';
  name: string;
  fallback?: string;
}

export interface Element {
  tag: 'node' | 'edge';
  own: XmlAttributes;
  line: number;
  values: Map<string, string>;
  directed?: boolean;
}

export class Elements {
  readonly #sink: GraphSink;
  readonly #chosen: Pick<GraphSink, 'vertex' | 'edge'>;
  readonly #declarations = new Map<string, Declaration>();
  readonly #open: Element[] = [];

  constructor(sink: GraphSink, chosen: Pick<GraphSink, 'vertex' | 'edge'> = sink) {
    this.#sink = sink;
    this.#chosen = chosen;
  }

  get current(): Element | undefined {
    return this.#open.at(-1);
  }

  declare(id: string, declaration: Declaration, type: string | undefined): Declaration {
    this.#declarations.set(`${declaration.scope} ${id}`, declaration);
    if (type === 'string' && declaration.scope !== 'edge')
      this.#sink.textAttribute('vertices', declaration.name);
    if (type === 'string' && declaration.scope !== 'node') this.#sink.textAttribute('rows', declaration.name);
    return declaration;
  }

  begin(element: Omit<Element, 'values'>): Element {
    const values = new Map<string, string>();
    for (const { scope, name, fallback } of this.#declarations.values()) {
      if (fallback !== undefined && (scope === element.tag || scope === 'all')) values.set(name, fallback);
    }
    this.#open.push({ ...element, values });
    return this.current!;
  }

  /** Gives the open element a value for the attribute that was declared as `id`. */
  set(id: string, value: string): void {
    const element = this.current;
    const declaration =
      this.#declarations.get(`${element?.tag} ${id}`) ?? this.#declarations.get(`all ${id}`);
    element?.values.set(declaration?.name ?? id, value.trim());
  }

  end(): void {
    const { tag, own, line, values, directed } = this.#open.pop()!;
    if (tag === 'node')
      return this.#chosen.vertex({ id: own.id?.trim() ?? '', line, attributes: [...values] });
    const name = [...values.keys()].find((key) => key.toLowerCase() === 'weight') ?? 'weight';
    const weight = own.weight?.trim() ?? values.get(name);
    values.delete(name);
    const [source, target] = [own.source?.trim() ?? '', own.target?.trim() ?? ''];
    this.#chosen.edge({ source, target, line, weight, directed, attributes: [...values] });
  }
}
