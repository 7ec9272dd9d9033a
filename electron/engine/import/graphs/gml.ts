// GML is a list of keys and values, where a value is a number, a string or a list in brackets.
import sax from 'sax';
import type { InputError } from '../../../common/errors.ts';
import type { GraphFormat } from '../format.ts';
import { limits } from '../limits.ts';
import { quoted } from '../report-builder.ts';
import { faultAt, lineGroups, lineTooLong, type Source } from '../source/source.ts';
import {
  GraphChooser,
  takeAttribute,
  type Attributes,
  type Edge,
  type ElementSink,
  type GraphSink,
  type Vertex,
} from './graph-sink.ts';

const entities: Record<string, unknown> = sax.parser().ENTITIES;

/** GML is ASCII, and writes all else as HTML's entities. */
function decodeEntities(text: string): string {
  return text.replace(/&(#\d{1,7}|#x[\da-f]{1,6}|[a-z\d]{1,8});/gi, (entity, name: string) => {
    const known = name[0] === '#' ? Number(`0${name.slice(1)}`) : entities[name];
    if (typeof known === 'string') return known;
    return typeof known === 'number' && known > 0 && known <= 0x10ffff ? String.fromCodePoint(known) : entity;
  });
}

class Parser {
  readonly #source: Source;
  readonly #sink: GraphSink;
  readonly #chooser: GraphChooser;
  readonly #chosen: ElementSink;
  /** The keys of the lists that are open. */
  readonly #path: string[] = [];
  #key: string | undefined;
  #element: { line: number; attributes: Attributes } | undefined;
  #directed: boolean | undefined;
  #vertices = 0;
  #idsCountFromZero = true;
  #labelsAreNumerals = true;
  /** Edges that came before the graph said whether it is directed. Few files say it late, so few are held. */
  #early: Edge[] | undefined = [];

  constructor(source: Source, sink: GraphSink, chooser: GraphChooser) {
    this.#source = source;
    this.#sink = sink;
    this.#chooser = chooser;
    this.#chosen = chooser.filter(sink);
  }

  refuse(line: number, problem: string): InputError {
    return faultAt(this.#source, line, problem);
  }

  token(text: string, line: number): void {
    const key = this.#key;
    this.#key = undefined;
    if (key === undefined) {
      if (text === ']') this.#close(line);
      else if (/^[\p{L}_][^"]*$/u.test(text)) this.#key = text;
      else throw this.refuse(line, `GML expects a key here, not ${quoted(text)}`);
    } else if (text === '[') this.#open(key, line);
    else if (text === ']') throw this.refuse(line, `the key ${quoted(key)} has no value`);
    else this.#value(key, text, line);
  }

  finish(line: number): void {
    if (this.#path.length > 0 || this.#key !== undefined)
      throw this.refuse(line, 'the GML stops before its end, so the file may be cut short');
  }

  #open(key: string, line: number): void {
    if (this.#path.push(key) > limits.nesting)
      throw this.refuse(line, `the GML is nested more than ${limits.nesting} deep, which is the limit`);
    const path = this.#path.length > 2 ? '' : this.#path.join().toLowerCase();
    if (path === 'graph') {
      this.#chooser.begin(line);
      [this.#directed, this.#early] = [undefined, []];
    }
    if (path === 'graph,node' || path === 'graph,edge') this.#element = { line, attributes: [] };
  }

  #value(key: string, token: string, line: number): void {
    const isString = token.startsWith('"');
    const value = isString ? decodeEntities(token.slice(1, -1)) : token;
    if (this.#element) {
      const name = this.#path.length > 2 ? [...this.#path.slice(2), key].join('.') : key;
      if (isString)
        this.#sink.textAttribute(this.#path[1]!.toLowerCase() === 'node' ? 'vertices' : 'rows', name);
      this.#element.attributes.push([name, value]);
    } else if (this.#path.length === 1 && key.toLowerCase() === 'directed') {
      this.#directed = /^(1|true)$/i.test(value);
      if (this.#directed && !this.#early && this.#chooser.isChosen)
        throw this.refuse(
          line,
          '"directed 1" comes long after the first edge. Move it to the top of the graph',
        );
    }
  }

  #close(line: number): void {
    const key = this.#path.pop()?.toLowerCase();
    if (key === undefined) throw this.refuse(line, 'this "]" closes nothing');
    if (this.#path.length === 0) this.#release();
    const element = this.#element;
    if (this.#path.length !== 1 || !element) return;
    this.#element = undefined;
    const { attributes } = element;
    const take = (wanted: string): string | undefined => takeAttribute(attributes, wanted);
    if (key === 'node')
      return this.#vertex({ id: take('id') ?? take('label') ?? '', line: element.line, attributes });
    const edge: Edge = {
      source: take('source') ?? '',
      target: take('target') ?? '',
      line: element.line,
      weight: take('weight') ?? take('value'),
      directed: this.#directed ?? false,
      attributes,
    };
    if (this.#directed !== undefined || !this.#early) this.#chosen.edge(edge);
    else if (this.#early.push(edge) === 100_000) this.#release();
  }

  /** The file's ids stay, unless they only count from 0, as NetworkX's do, or the labels could be mistaken for them. */
  #vertex(vertex: Vertex): void {
    if (!this.#chooser.isChosen) return;
    this.#idsCountFromZero &&= vertex.id === String(this.#vertices++);
    this.#labelsAreNumerals &&= vertex.attributes.some(
      ([name, text]) => name === 'label' && /^\d+$/.test(text),
    );
    this.#sink.idsFrom(this.#idsCountFromZero || this.#labelsAreNumerals ? 'label' : undefined);
    this.#chosen.vertex(vertex);
  }

  #release(): void {
    for (const edge of this.#early ?? []) this.#chosen.edge({ ...edge, directed: this.#directed ?? false });
    this.#early = undefined;
  }
}

export const gml: GraphFormat = {
  name: 'gml',
  title: 'GML',
  recognises: (start) =>
    /^([^,;|]*\s)?graph\s*\[/i.test(start.slice(0, 1 << 14).replace(/"[^"]*"|^[ \t]*#.*/gm, ' ')),
  async read(source, sink, options) {
    const chooser = new GraphChooser(source, options);
    const parser = new Parser(source, sink, chooser);
    // A string that has not ended on its first line.
    let open: { text: string; line: number } | undefined;
    let line = 0;
    for await (const [lines] of lineGroups(source)) {
      for (const given of lines) {
        line++;
        if (given.startsWith('```')) continue;
        const text = open ? `${open.text}\n${given}` : given;
        if (text.length > limits.lineBytes) throw lineTooLong(source.name, open?.line ?? line);
        if (open && !given.includes('"')) {
          open.text = text;
          continue;
        }
        open = undefined;
        for (const token of text.match(/"[^"]*"?|#.*|[[\]]|[^\s[\]"]+/g) ?? []) {
          if (token[0] === '"' && (token.length === 1 || !token.endsWith('"'))) open = { text: token, line };
          else if (token[0] !== '#') parser.token(token, line);
        }
      }
    }
    if (open) throw parser.refuse(open.line, 'a quote is never closed');
    parser.finish(line);
    chooser.finish();
  },
};
