import { InputError } from '../../../common/errors.ts';
import type { GraphFormat } from '../format.ts';
import { quoted } from '../report-builder.ts';
import { eachLine, type Source } from '../source/source.ts';
import { plainNumber } from '../values/numbers.ts';
import {
  declaredCount,
  GraphChooser,
  takeAttribute,
  type Attributes,
  type ElementSink,
  type GraphSink,
} from './graph-sink.ts';

const LINKS = ['arcs', 'edges', 'arcslist', 'edgeslist', 'matrix'];
/** What a project file adds to a network. Each has a `*Vertices` line of its own. */
const EXTRAS = ['partition', 'vector', 'permutation', 'cluster', 'hierarchy'];

function fieldsOf(text: string): string[] {
  return [...text.matchAll(/"(.*?)"(?=\s|$)|\S+/g)].map((match) => match[1] ?? match[0]);
}

/** What follows the numbers of a line: perhaps a shape or times in brackets, then keys with their values. */
function settingsOf(fields: string[]): Attributes {
  const words = fields.filter((field) => !/^\[[-\d,*]+\]$/.test(field));
  return words.flatMap((value, at): Attributes =>
    at > 0 && (words.length - at) % 2 === 1 ? [[words[at - 1]!, value]] : [],
  );
}

class Network {
  readonly #source: Source;
  readonly #sink: GraphSink;
  readonly #chooser: GraphChooser;
  readonly #chosen: ElementSink;
  readonly #isAll: boolean;
  #section = '';
  #relation = '';
  #vertices = 0;
  /** In a two-mode network, the vertices of the first mode. */
  #firstMode = 0;
  #matrixCell = 0;

  constructor(source: Source, sink: GraphSink, chooser: GraphChooser, isAll: boolean) {
    this.#source = source;
    this.#sink = sink;
    this.#chooser = chooser;
    this.#chosen = chooser.filter(sink);
    this.#isAll = isAll;
  }

  take(text: string, line: number): void {
    const fields = fieldsOf(text);
    if (text.startsWith('*')) this.#begin(fields, line);
    else if (this.#section === 'vertices') this.#vertex(fields, text, line);
    else if (this.#section === 'matrix') for (const weight of fields) this.#matrixEntry(weight, line);
    else if (LINKS.includes(this.#section)) this.#links(fields, text, line);
    else if (!EXTRAS.includes(this.#section)) this.#source.report.add('malformed', line, text);
  }

  #begin([keyword, first, second]: string[], line: number): void {
    const section = keyword!.slice(1).toLowerCase();
    if (section === 'vertices' && EXTRAS.includes(this.#section)) return;
    if (EXTRAS.includes(section)) this.#source.report.note('its partitions and vectors are not kept.');
    else if (section === 'vertices') {
      this.#chooser.begin(line);
      this.#vertices = declaredCount(this.#source, first, line);
      this.#firstMode = /^\d+$/.test(second ?? '') ? Math.min(Number(second), this.#vertices) : 0;
      if (this.#chooser.isChosen && !this.#isAll) this.#sink.numberedIds(this.#vertices);
    } else if (!LINKS.includes(section) && section !== 'network' && section !== 'description')
      throw new InputError(`${this.#source.name}, line ${line}: Pajek has no section ${quoted(keyword!)}.`);
    this.#section = section;
    this.#relation = first?.startsWith(':') ? (second ?? first.slice(1)) : '';
    this.#matrixCell = 0;
  }

  #id(field: string | undefined): string | undefined {
    const number = /^\d+$/.test(field ?? '') ? Number(field) : 0;
    return number >= 1 && number <= this.#vertices ? String(number) : undefined;
  }

  #refuse(fields: (string | undefined)[], text: string, line: number): void {
    this.#source.report.add(
      fields.every((field) => /^\d+$/.test(field ?? '')) ? 'out-of-range' : 'malformed',
      line,
      text,
    );
  }

  #vertex([number, name = '', ...rest]: string[], text: string, line: number): void {
    const id = this.#id(number);
    if (!id) return this.#refuse([number], text, line);
    const attributes: Attributes = [['name', name]];
    for (const [at, axis] of ['x', 'y', 'z'].entries()) {
      if (Number.isNaN(plainNumber(rest[at]))) break;
      attributes.push([axis, rest[at]!]);
    }
    attributes.push(...settingsOf(rest.slice(attributes.length - 1)));
    if (this.#firstMode > 0) attributes.push(['mode', Number(id) <= this.#firstMode ? '1' : '2']);
    this.#chosen.vertex({ id, line, attributes });
  }

  #links(fields: string[], text: string, line: number): void {
    const label = /^\d+:$/.test(fields[0]!) ? fields.shift()!.slice(0, -1) : this.#relation;
    const isList = this.#section.endsWith('list');
    const weight = isList || /^[a-z[]/i.test(fields[2] ?? 'a') ? undefined : fields[2];
    const directed = this.#section.startsWith('arcs');
    const attributes = isList ? [] : settingsOf(fields.slice(weight === undefined ? 2 : 3));
    attributes.unshift(['label', takeAttribute(attributes, 'l') ?? label]);
    for (const end of isList ? fields.slice(1) : [fields[1]]) {
      const [source, target] = [this.#id(fields[0]), this.#id(end)];
      if (source && target) this.#chosen.edge({ source, target, line, weight, directed, attributes });
      else this.#refuse([fields[0], end], text, line);
    }
  }

  #matrixEntry(weight: string, line: number): void {
    const [cell, width] = [this.#matrixCell++, this.#vertices - this.#firstMode];
    if (plainNumber(weight) === 0) return;
    if (cell >= width * (this.#firstMode || width))
      return this.#source.report.add('out-of-range', line, weight);
    if (Number.isNaN(plainNumber(weight))) return this.#source.report.add('malformed', line, weight);
    const [source, target] = [
      String(Math.floor(cell / width) + 1),
      String(this.#firstMode + (cell % width) + 1),
    ];
    this.#chosen.edge({
      source,
      target,
      line,
      weight,
      directed: this.#firstMode === 0,
      attributes: [['label', this.#relation]],
    });
  }
}

export const pajek: GraphFormat = {
  name: 'pajek',
  title: 'Pajek',
  recognises: (start) => /^[ \t]*\*vertices[ \t]+\d/im.test(start),
  async read(source, sink, options) {
    const chooser = new GraphChooser(source, options);
    const network = new Network(source, sink, chooser, options.graph === 'all');
    sink.textAttribute('rows', 'label');
    sink.idsFrom('name');
    await eachLine(source, /^(%|#|\/\*)/, (text, line) => network.take(text, line));
    chooser.finish();
  },
};
