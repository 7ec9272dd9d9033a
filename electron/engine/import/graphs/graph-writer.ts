import { endpointDomains, type DatasetKind } from '../../../common/dataset.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import type { Source } from '../source/source.ts';
import { plainNumber } from '../values/numbers.ts';
import type { AttributeWriter } from '../writing/attribute-writer.ts';
import type { DatasetWriter } from '../writing/dataset-writer.ts';
import { cellsOf } from '../writing/dictionary.ts';
import { EdgeMeasures } from './edge-measures.ts';
import type { Attributes, Edge, Entries, GraphSink, Vertex } from './graph-sink.ts';

/** Few enough that their objects die young. */
const BATCH = 1 << 11;
type Owner = 'vertices' | 'rows';

/** Thrown on finding arcs among undirected edges, so that the file is read again as a mixed graph. */
export class MixedGraph extends Error {}

/** Some tools write the decimal comma of their locale. Before three digits it might group thousands. */
function numberOfWeight(text: string): number {
  return plainNumber(text.includes(',') ? text.replace(/,(?!\d{3}$)(?=\d+$)/, '.') : text);
}

/** Gathers what a graph format reads into batches for the dataset's writer. */
export class GraphWriter implements GraphSink {
  readonly kind: DatasetKind;
  readonly #writer: DatasetWriter;
  readonly #source: Source;
  readonly #isMixed: boolean;
  readonly #measures: EdgeMeasures;
  readonly #attributes = {
    vertices: new Map<string, AttributeWriter>(),
    rows: new Map<string, AttributeWriter>(),
  };
  readonly #texts = { vertices: new Set<string>(), rows: new Set<string>() };
  readonly #directions = new Set<boolean>();
  #vertices: Vertex[] = [];
  readonly #edges: Edge[] = [];
  /** A mark for each vertex that the file has listed. */
  #listed = new Uint8Array(BATCH);
  #listedCount = 0;
  #isNumbered = false;
  #idAttribute: string | undefined;

  /** In a mixed graph, each undirected edge is stored as both arcs. */
  constructor(writer: DatasetWriter, source: Source, options: ImportOptions, isMixed: boolean) {
    this.kind = writer.kind;
    this.#writer = writer;
    this.#source = source;
    this.#isMixed = isMixed;
    this.#measures = new EdgeMeasures(source, options);
  }

  vertex(vertex: Vertex): void {
    if (vertex.id === '') return this.#source.report.add('missing-id', vertex.line);
    if (this.#vertices.push(vertex) === BATCH) this.#flushVertices();
  }

  edge(given: Edge): void {
    const edge = this.#measures.weighed(given);
    const { source, target, directed } = edge;
    if (source === '' || target === '') return this.#source.report.add('missing-id', edge.line);
    if (directed !== undefined && this.#directions.add(directed).size === 2 && !this.#isMixed)
      throw new MixedGraph();
    this.#edges.push(edge);
    if (this.#isMixed && directed === false && source !== target)
      this.#edges.push({ ...edge, source: target, target: source });
    if (this.#edges.length >= BATCH) this.#flushEdges();
  }

  entries({ from, to, value, directed, firstLine }: Entries): void {
    if (this.#edges.length > 0) this.#flushEdges();
    if (directed !== undefined) this.#directions.add(directed);
    const isRatings = this.kind === 'ratings';
    const lines = new Float64Array(from.length);
    let kept = 0;
    for (let at = 0; at < from.length; at++) {
      if (value && !Number.isFinite(Math.fround(value[at]!))) {
        this.#source.report.add(isRatings ? 'bad-value' : 'bad-weight', firstLine + at, String(value[at]));
        if (isRatings) continue;
        value[at] = 1;
      }
      from[kept] = from[at]!;
      to[kept] = to[at]!;
      if (value) value[kept] = value[at]!;
      lines[kept++] = firstLine + at;
    }
    this.#writer.append({
      from: from.subarray(0, kept),
      to: to.subarray(0, kept),
      value: value?.subarray(0, kept),
      lines: lines.subarray(0, kept),
    });
  }

  idsFrom(name?: string): void {
    this.#idAttribute = name;
  }

  timesFrom(name: string): void {
    this.#measures.timesFrom(name);
  }

  numberedIds(count: number, side: 0 | 1 = 0, first: 0 | 1 = 1): void {
    const ids = this.#writer.ids(endpointDomains(this.kind)[side]);
    this.#isNumbered = true;
    for (let start = 0; start < count; start += BATCH) {
      this.#source.monitor.cancel.throwIfCancelled();
      ids.encode(
        cellsOf(
          Array.from({ length: Math.min(BATCH, count - start) }, (_, at) => String(first + start + at)),
        ),
      );
    }
  }

  textAttribute(owner: Owner, name: string): void {
    this.#texts[owner].add(name);
  }

  labelledBy(name: string): void {
    this.textAttribute('vertices', name);
    this.#writer.labelAttribute = name;
  }

  finish(): void {
    this.#flushEdges();
    const writer = this.#writer;
    this.#measures.finish([...this.#attributes.rows.keys()]);
    writer.plainTimes = this.#measures.hasPlainTimes;
    if (this.kind === 'ratings') return;
    const { report } = this.#source;
    for (const owner of ['vertices', 'rows'] as const) {
      for (const [name, attribute] of this.#attributes[owner])
        attribute.isText ||= this.#texts[owner].has(name);
    }
    if (this.#directions.size > 0) writer.direction.declared = this.#directions.has(true);
    if (this.#isMixed)
      report.note('it has both arcs and undirected edges. Each undirected edge is stored as two arcs.');
    const unlisted =
      this.#isNumbered || this.#listedCount === 0 ? 0 : writer.ids('vertices').size - this.#listedCount;
    if (unlisted > 0)
      report.warn(
        `${formatQuantity(unlisted, 'end')} of edges not among the listed vertices ${unlisted === 1 ? 'was' : 'were'} added to them.`,
      );

    // "label" is a vertex's name in most tools, and its class in some.
    const vertices = this.#attributes.vertices;
    const ids = this.#idAttribute === undefined ? undefined : vertices.get(this.#idAttribute);
    if (ids && writer.takeIdsFrom('vertices', ids)) report.note('the labels of its vertices are their ids.');
    const label = vertices.get('label');
    const isClass = writer.labelAttribute !== undefined || label?.isVaried === false;
    const names = vertices.get('name') ?? (isClass ? undefined : label);
    if (names) writer.useAsNames('vertices', names);
    if (!label) writer.labelAttribute = undefined;
    else if (isClass) writer.labelAttribute = label.name;
  }

  #flushVertices(): void {
    const vertices = this.#vertices;
    if (vertices.length === 0) return;
    this.#vertices = [];
    const ids = this.#writer.ids('vertices');
    const codes = ids.encode(cellsOf(vertices.map(({ id }) => id)));
    if (ids.size > this.#listed.length) {
      const larger = new Uint8Array(2 * ids.size);
      larger.set(this.#listed);
      this.#listed = larger;
    }
    codes.forEach((code, at) => {
      if (this.#listed[code]) this.#source.report.add('repeated-id', vertices[at]!.line, vertices[at]!.id);
      else this.#listedCount++;
      this.#listed[code] = 1;
    });
    this.#store('vertices', vertices, (at) => codes[at]!);
  }

  #flushEdges(): void {
    this.#flushVertices();
    const isRatings = this.kind === 'ratings';
    const [edges, ends]: [Edge[], string[]] = [[], []];
    const [lines, value] = [new Float64Array(this.#edges.length), new Float64Array(this.#edges.length)];
    for (const edge of this.#edges.splice(0)) {
      const weight = edge.weight === undefined ? 1 : numberOfWeight(edge.weight);
      const isSound = Number.isFinite(Math.fround(weight));
      if (!isSound) this.#source.report.add(isRatings ? 'bad-value' : 'bad-weight', edge.line, edge.weight);
      if (!isSound && isRatings) continue;
      lines[edges.length] = edge.line;
      value[edges.length] = isSound ? weight : 1;
      edges.push(edge);
      ends.push(edge.source, edge.target);
    }
    this.#source.monitor.cancel.throwIfCancelled();
    const firstRow = this.#writer.rows;
    const time = this.#measures.times(edges);
    this.#store('rows', edges, (at) => firstRow + at);
    this.#writer.append({
      ...this.#writer.encodeEnds(cellsOf(ends)),
      time,
      lines: lines.subarray(0, edges.length),
      value: edges.some(({ weight }) => weight !== undefined) ? value.subarray(0, edges.length) : undefined,
    });
  }

  #store(owner: Owner, elements: { attributes: Attributes }[], place: (at: number) => number): void {
    const columns = new Map<string, { texts: string[]; places: number[] }>();
    elements.forEach(({ attributes }, at) => {
      for (const [name, text] of attributes) {
        if (text === '') continue;
        if (!columns.has(name)) columns.set(name, { texts: [], places: [] });
        columns.get(name)!.texts.push(text);
        columns.get(name)!.places.push(place(at));
      }
    });
    const writers = this.#attributes[owner];
    for (const [name, { texts, places }] of columns) {
      if (!writers.has(name)) writers.set(name, this.#writer.addAttribute(owner, name));
      writers.get(name)!.set(cellsOf(texts), (at) => places[at]!);
    }
  }
}
