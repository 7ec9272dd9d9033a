// The words of Graphviz's language.
import type { InputError } from '../../../common/errors.ts';
import { quoted } from '../report-builder.ts';
import { faultAt, type Source } from '../source/source.ts';

const GAP = /\s+|(?:\/\/|#|```).*|\/\*[^]*?\*\//y;
const MARK = /->|--|[{}[\];,=:+]/y;
const WORD = /[\w.\u0080-\uffff]+|-[\d.]+/y;
const KEYWORD = /^(strict|graph|digraph|subgraph|node|edge)$/i;

/** Looks one token ahead. Its `kind` is `id`, `end`, a keyword or a mark. */
export class DotTokens {
  kind = '';
  line = 1;
  #value = '';
  #at = 0;
  #start = 0;
  readonly #source: Source;
  readonly #text: string;

  constructor(source: Source, text: string) {
    this.#source = source;
    this.#text = text.replace(/\r\n?/g, '\n');
    this.#advance();
  }

  /** Passes the next token if it is of this kind. */
  takes(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.#advance();
    return true;
  }

  expect(kind: string, what = quoted(kind)): void {
    if (!this.takes(kind)) throw this.unexpected(what);
  }

  /** Quoted pieces may be joined with a plus. */
  id(): string {
    let id = '';
    do {
      id += this.#value;
      this.expect('id', 'a name');
    } while (this.takes('+'));
    return id.trim();
  }

  unexpected(wanted: string): InputError {
    return this.fault(
      this.kind === 'end'
        ? 'the DOT stops before its end, so the file may be cut short'
        : `DOT expects ${wanted} here, not ${quoted(this.#value)}`,
    );
  }

  fault(problem: string): InputError {
    return faultAt(this.#source, this.line, problem);
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #advance(): void {
    const text = this.#text;
    while (this.#match(GAP));
    for (; this.#start < this.#at; this.#start++) {
      if (text[this.#start] !== '\n' || ++this.line % 4096 !== 0) continue;
      this.#source.monitor.cancel.throwIfCancelled();
      this.#source.advance(this.#at / text.length);
    }
    const first = text[this.#at];
    if (first === undefined) [this.kind, this.#value] = ['end', ''];
    else if (first === '"') [this.kind, this.#value] = ['id', this.#quoted()];
    else if (first === '<') [this.kind, this.#value] = ['id', this.#html()];
    else {
      const mark = this.#match(MARK);
      const word = mark ?? this.#match(WORD);
      if (word === undefined) throw this.fault(`DOT has no use for ${quoted(first)} outside quotes`);
      [this.kind, this.#value] = [mark ?? (KEYWORD.test(word) ? word.toLowerCase() : 'id'), word];
    }
  }

  #quoted(): string {
    const [text, start] = [this.#text, ++this.#at];
    for (; text[this.#at] !== '"'; this.#at += text[this.#at] === '\\' ? 2 : 1)
      if (this.#at >= text.length) throw this.fault('a quote is never closed');
    return text.slice(start, this.#at++).replace(/\\\n|\\(")/g, '$1');
  }

  #html(): string {
    const [text, start] = [this.#text, ++this.#at];
    for (let depth = 1; depth > 0; this.#at++) {
      if (this.#at >= text.length) throw this.fault('a "<" is never closed');
      depth += Number(text[this.#at] === '<') - Number(text[this.#at] === '>');
    }
    return text.slice(start, this.#at - 1);
  }
}
