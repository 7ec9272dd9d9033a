// Graphs in one JSON value: node-link (NetworkX, D3, Graphology, the JSON Graph Format), NetworkX's adjacency
// form, and Cytoscape's elements.
import { InputError } from '../../../common/errors.ts';
import type { GraphFormat } from '../format.ts';
import type { Source } from '../source/source.ts';
import { nameRank, type Meaning } from '../tables/column-names.ts';
import { flatten, isOneValue, isRecord, readDocument, type Fields } from '../tables/formats/json-values.ts';
import { takeAttribute, type Attributes, type GraphSink } from './graph-sink.ts';

interface Parts {
  nodes: Fields[];
  links: Fields[];
  directed?: boolean;
}

/** Python writes a tuple as a list in some places, and as it prints in others. */
function idText(id: unknown): string {
  if (!Array.isArray(id))
    return isRecord(id) ? idText(isRecord(id.id) ? '' : (id.id ?? id.index)) : String(id ?? '').trim();
  return `(${id.map((part) => (typeof part === 'string' ? `'${part}'` : isRecord(part) ? '…' : part)).join(', ')})`;
}

/** Brings up the fields that a dialect keeps one level down. */
function unwrapped(element: Fields): Fields {
  if (!['data', 'attributes', 'metadata', 'properties', 'position'].some((key) => isRecord(element[key])))
    return element;
  const { data, attributes, metadata, properties, position, ...own } = element;
  const inner = [position, properties, metadata, attributes, data].filter(isRecord);
  // Beside Cytoscape's `data` lies only the state of its view.
  const isCytoscape = isRecord(data) && !('id' in own || 'source' in own);
  return Object.fromEntries([...inner, isCytoscape ? {} : own].flatMap(Object.entries));
}

function nodesOf(nodes: unknown): Fields[] {
  if (Array.isArray(nodes))
    return nodes.map((node) => (isRecord(node) && !Array.isArray(node) ? unwrapped(node) : { id: node }));
  return Object.entries(nodes ?? {}).map(([id, node]) => ({ id, ...(isRecord(node) && unwrapped(node)) }));
}

function linkOf(link: unknown): Fields {
  if (!Array.isArray(link)) return isRecord(link) ? unwrapped(link) : {};
  const [source, target, third] = link as unknown[];
  return { source, target, ...(isRecord(third) ? third : { weight: third }) };
}

/** An undirected edge is listed at both of its ends. */
function linksOfAdjacency(nodes: Fields[], adjacency: unknown[], directed: boolean): Fields[] {
  const places = new Map(nodes.map(({ id }, at) => [idText(id), at]));
  return adjacency.flatMap((neighbours, at) =>
    [neighbours]
      .flat()
      .filter(isRecord)
      .filter(({ id }) => directed || (places.get(idText(id)) ?? at) >= at)
      .map(({ id, ...rest }) => ({ ...rest, source: nodes[at]?.id, target: id })),
  );
}

function partsOf(document: unknown): Parts | undefined {
  if (!isRecord(document)) return undefined;
  const [onlyGraph] = Array.isArray(document.graphs) && document.graphs.length === 1 ? document.graphs : [];
  const inner = [document.elements, document.graph, onlyGraph, document.data].filter(isRecord);
  const graph = [document, ...inner].find((part) => 'nodes' in part || 'vertices' in part);
  const style = isRecord(document.options) ? document.options.type : undefined;
  const said = [graph?.directed, document.directed].find((flag) => typeof flag === 'boolean');
  const directed = said ?? (style === undefined ? undefined : style !== 'undirected');
  if (!graph) {
    const elements = [document.elements, document].find(Array.isArray) as unknown[] | undefined;
    if (!elements?.every((element) => isRecord(element) && isRecord(element.data))) return undefined;
    const all = elements.map(linkOf);
    const links = all.filter((fields) => 'source' in fields && 'target' in fields);
    const nodes = all.filter((fields) => !('source' in fields && 'target' in fields));
    return links.length > 0 ? { nodes, links, directed } : undefined;
  }
  const listed = graph.nodes ?? graph.vertices;
  const links = graph.links ?? graph.edges ?? graph.adjacency;
  if (!isRecord(listed) || !Array.isArray(links)) return undefined;
  const nodes = nodesOf(listed);
  const isAdjacency = links === graph.adjacency;
  return {
    nodes,
    directed,
    links: isAdjacency ? linksOfAdjacency(nodes, links, directed ?? true) : links.map(linkOf),
  };
}

function keyMeaning(keys: string[], meaning: Meaning): string | undefined {
  const rank = (key: string): number => nameRank(key, meaning);
  return keys.filter((key) => rank(key) >= 0).toSorted((a, b) => rank(a) - rank(b))[0];
}

/** Links name their ends by a field of the nodes, or as D3 does, by their places in the list. */
function nodeIds(
  { report }: Source,
  nodes: Fields[],
  ends: unknown[],
): { key?: string; ids: string[]; byPlace: boolean } {
  const idsBy = (key: string): string[] => nodes.map((node) => idText(node[key]));
  const fields = Object.keys(nodes[0] ?? {});
  const own = ['id', 'key'].find((key) => fields.includes(key)) ?? keyMeaning(fields, 'key');
  const namesAllEnds = (key: string): boolean => {
    const ids = new Set(idsBy(key));
    return (key === own || ids.size === nodes.length) && ends.every((end) => ids.has(idText(end)));
  };
  const arePlaces = ends.every((end) => Number.isInteger(end) && (end as number) in nodes);
  const others = arePlaces ? ['name'] : fields;
  const key = [own ?? [], others].flat().find(namesAllEnds) ?? own;
  const byPlace = arePlaces && (key === undefined || !namesAllEnds(key));
  if (byPlace && key !== undefined)
    report.warn(
      'its links do not name the ids of its nodes, and were read as places in the list of nodes, from 0.',
    );
  if (key !== undefined) return { key, ids: idsBy(key), byPlace };
  const name = byPlace ? undefined : keyMeaning(fields, 'name');
  return { key: name, ids: name ? idsBy(name) : nodes.map((_, at) => String(at)), byPlace };
}

function attributesOf(
  fields: Fields,
  without: unknown[],
  owner: 'vertices' | 'rows',
  sink: GraphSink,
): Attributes {
  const attributes = [...flatten(fields)].filter(([name]) => !without.includes(name));
  for (const [name, text] of attributes) {
    if (typeof fields[name] === 'string' && !/^-?(\d{16}|\d*\.\d{16}|NaN|Infinity)/.test(text))
      sink.textAttribute(owner, name);
  }
  return attributes;
}

export const jsonGraph: GraphFormat = {
  name: 'json-graph',
  title: 'JSON graph',
  // Whoever asks for ratings or chooses the ends is given the links as a table.
  recognises: async (start, source, { kind, user, item, source: from, target }) =>
    isOneValue(start) &&
    kind !== 'ratings' &&
    (user ?? item ?? from ?? target) === undefined &&
    partsOf(await readDocument(source)) !== undefined,

  async read(source, sink) {
    const parts = partsOf(await readDocument(source));
    if (!parts) throw new InputError(`${source.name} is JSON, but has no lists of nodes and links.`);
    const { nodes, links } = parts;
    const keys = [...new Set(links.slice(0, 1000).flatMap(Object.keys))];
    const [from, to, value, time] = (['source', 'target', 'value', 'time'] as const).map((meaning) =>
      keyMeaning(keys, meaning),
    );
    if (links.length > 0 && (from === undefined || to === undefined))
      throw new InputError(
        `${source.name}: its links have no "source" and "target". Choose the fields that are, with --source and --target.`,
      );
    const ends = links.flatMap((link) => [link[from!], link[to!]]).filter((end) => idText(end) !== '');
    const { key, ids, byPlace } = nodeIds(source, nodes, ends);
    const endOf = (end: unknown): string => (byPlace ? (ids[end as number] ?? '') : idText(end));

    source.report.note('the report numbers its nodes and links, not its lines.');
    if (time !== undefined) sink.timesFrom(time);
    nodes.forEach((node, at) =>
      sink.vertex({ id: ids[at]!, line: at + 1, attributes: attributesOf(node, [key], 'vertices', sink) }),
    );
    links.forEach((link, at) => {
      const own = link.undirected === true ? false : link.directed;
      const attributes = attributesOf(link, [from, to, 'directed', 'undirected'], 'rows', sink);
      const weight = takeAttribute(attributes, value ?? 'weight') || undefined;
      const directed = typeof own === 'boolean' ? own : parts.directed;
      sink.edge({
        source: endOf(link[from!]),
        target: endOf(link[to!]),
        line: at + 1,
        weight,
        directed,
        attributes,
      });
    });
  },
};
