// Graphviz's language, by the grammar at graphviz.org/doc/info/lang.html. The parsers on npm refuse some of that
// grammar or read the id 007 as 7, and their trees take kilobytes for each edge.
import type { GraphFormat } from '../format.ts';
import { limits } from '../limits.ts';
import { wholeText } from '../source/source.ts';
import { DotTokens } from './dot-tokens.ts';
import { GraphChooser, takeAttribute, type ElementSink } from './graph-sink.ts';

type Settings = ReadonlyMap<string, string>;

/** A graph or a subgraph: what its nodes and edges have by default, and the nodes that it names. */
interface Scope {
  node: Settings;
  edge: Settings;
  members?: Set<string>;
  depth: number;
}

class Graph {
  readonly #tokens: DotTokens;
  readonly #sink: ElementSink;
  readonly #directed: boolean;
  /** Any statement may add to a node, so they are passed on at the end. */
  readonly #nodes = new Map<string, { line: number; settings: Settings }>();
  readonly #subgraphs = new Map<string, Set<string>>();

  constructor(tokens: DotTokens, sink: ElementSink) {
    this.#tokens = tokens;
    this.#sink = sink;
    tokens.takes('strict');
    this.#directed = tokens.takes('digraph');
    if (!this.#directed) tokens.expect('graph', '"graph" or "digraph"');
    if (tokens.kind === 'id') tokens.id();
  }

  read(): void {
    this.#body({ node: new Map(), edge: new Map(), depth: 0 });
    for (const [id, { line, settings }] of this.#nodes) {
      // The label \N stands for the node's id.
      const attributes = [...settings].filter(([name, value]) => name !== 'label' || value !== '\\N');
      this.#sink.vertex({ id, line, attributes });
    }
  }

  #body(scope: Scope): void {
    const tokens = this.#tokens;
    if (scope.depth > limits.nesting)
      throw tokens.fault(`the DOT is nested more than ${limits.nesting} deep, which is the limit`);
    tokens.expect('{');
    while (!tokens.takes('}')) {
      if (tokens.takes('node')) scope.node = this.#settings(scope.node);
      else if (tokens.takes('edge')) scope.edge = this.#settings(scope.edge);
      else if (tokens.takes('graph')) this.#settings(new Map());
      else if (!tokens.takes(';')) this.#statement(scope);
    }
  }

  #settings(defaults: Settings): Settings {
    const tokens = this.#tokens;
    if (tokens.kind !== '[') return defaults;
    const settings = new Map(defaults);
    while (tokens.takes('[')) {
      while (!tokens.takes(']')) {
        settings.set(tokens.id(), tokens.takes('=') ? tokens.id() : 'true');
        if (!tokens.takes(',')) tokens.takes(';');
      }
    }
    return settings;
  }

  #statement(scope: Scope): void {
    const tokens = this.#tokens;
    const { line } = tokens;
    const id = tokens.kind === 'id' ? tokens.id() : undefined;
    if (id !== undefined && tokens.takes('=')) return void tokens.id();
    const groups = [this.#group(scope, line, id)];
    const [link, other] = this.#directed ? ['->', '--'] : ['--', '->'];
    while (tokens.takes(link)) groups.push(this.#group(scope, tokens.line));
    if (tokens.kind === other) throw tokens.unexpected(`"${link}"`);

    if (groups.length === 1) {
      const own = this.#settings(new Map());
      for (const member of own.size > 0 ? groups[0]! : []) {
        const node = this.#nodes.get(member)!;
        node.settings = new Map([...node.settings, ...own]);
      }
      return;
    }
    const attributes = [...this.#settings(scope.edge)];
    const weight = takeAttribute(attributes, 'weight');
    groups.slice(1).forEach((targets, at) => {
      if (groups[at]!.length * targets.length > limits.edgesOfStatement)
        throw tokens.fault(
          `one statement makes more than ${limits.edgesOfStatement} edges, which is the limit`,
        );
      for (const source of groups[at]!) {
        for (const target of targets)
          this.#sink.edge({ source, target, line, weight, directed: this.#directed, attributes });
      }
    });
  }

  /** One end of an edge: a subgraph, or nodes with commas between them. `first` has been read already. */
  #group(scope: Scope, line: number, first?: string): string[] {
    const tokens = this.#tokens;
    const isSubgraph = first === undefined && tokens.kind !== 'id';
    const ids = isSubgraph ? this.#subgraph(scope) : [this.#withoutPort(first ?? tokens.id())];
    while (!isSubgraph && tokens.takes(',')) ids.push(this.#withoutPort(tokens.id()));
    for (const id of ids) {
      scope.members?.add(id);
      if (!this.#nodes.has(id)) this.#nodes.set(id, { line, settings: scope.node });
    }
    return ids;
  }

  #withoutPort(id: string): string {
    while (this.#tokens.takes(':')) this.#tokens.id();
    return id;
  }

  #subgraph(outer: Scope): string[] {
    const tokens = this.#tokens;
    if (tokens.kind !== 'subgraph' && tokens.kind !== '{') throw tokens.unexpected('a node');
    const name = tokens.takes('subgraph') && (tokens.kind as string) === 'id' ? tokens.id() : undefined;
    const members = (name !== undefined && this.#subgraphs.get(name)) || new Set<string>();
    if (name !== undefined) this.#subgraphs.set(name, members);
    this.#body({ ...outer, members, depth: outer.depth + 1 });
    return [...members];
  }
}

export const dot: GraphFormat = {
  name: 'dot',
  title: 'Graphviz DOT',
  recognises: (start) =>
    /^[ \t]*(strict\s+)?(di)?graph\b\s*("[^"]*"\s*|[^\s{"]+\s*)?\{/im.test(
      start.slice(0, 1 << 14).replace(/\/\*[^]*?\*\/|\/\/.*/g, ' '),
    ),
  async read(source, sink, options) {
    const chooser = new GraphChooser(source, options);
    const tokens = new DotTokens(source, await wholeText(source, 'DOT', 'GraphML or a list of edges'));
    do {
      const { line } = tokens;
      const graph = new Graph(tokens, chooser.filter(sink));
      chooser.begin(line);
      graph.read();
      tokens.takes(';');
    } while (tokens.kind !== 'end');
    chooser.finish();
  },
};
