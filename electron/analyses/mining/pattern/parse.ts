import { InputError } from '../../../common/errors.ts';
import { findPatternProblem, tooManyVertices } from './check.ts';
import { MAX_PLAIN_VERTICES, patternOfEdges, type Pattern, type PatternEdge } from './pattern.ts';
import { namedShape, presetFamilies, presetNames } from './presets.ts';

/** From `start` up to `end`, as offsets into the text. */
export interface Span {
  start: number;
  end: number;
}

const EXCERPT_REACH = 40;

/** The message quotes the text, with a mark under the cause. An editor can use `problem` and `span`. */
export class PatternError extends InputError {
  readonly problem: string;
  readonly span: Span;

  constructor(problem: string, text: string, span: Span) {
    const from = Math.max(0, span.start - EXCERPT_REACH);
    const excerpt = text.slice(from, span.start + EXCERPT_REACH).replace(/\s/g, ' ');
    const width = Math.max(1, Math.min(span.end - span.start, EXCERPT_REACH));
    const mark = ' '.repeat(span.start - from) + '^'.repeat(width);
    super(
      text.trim() ? `${problem} (at character ${span.start + 1}):\n  ${excerpt}\n  ${mark}` : `${problem}.`,
    );
    this.problem = problem;
    this.span = span;
  }
}

export const NAME = /[\p{L}\p{M}\p{N}_]+/uy;
export const BARE_LABEL = /[\p{L}\p{M}\p{N}_.]+/uy;
export const COMPARISON = /[<>=≤≥≠]/;
const NO_CONDITIONS =
  'Square brackets hold a label, not a condition. To keep edges by their value, add a condition such as e.value > 100, under the drawing or with --where. If this is a label, put it in double quotes';
/** `cycle-5`, or `5-cycle` as a census spells it. */
const SIZED_NAMES = [/^(?<family>[a-z]{3,})-(?<size>\d+|k)$/, /^(?<size>\d+|k)-(?<family>[a-z]{3,})$/];
const WORDS_OF_NAMES = new Set(
  [...presetNames, 'bow-tie'].flatMap((name) => name.split('-')).filter((word) => word !== 'K'),
);

class Parser {
  readonly pattern: Pattern = { vertices: [], edges: [] };
  readonly vertexSpans: Span[] = [];
  readonly edgeSpans: Span[] = [];
  readonly #positions = new Map<string, number>();
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    for (this.#take(/[\s,;]+/y); this.#at < text.length;) {
      this.#chain();
      if (!this.#take(/[\r\n,;][\s,;]*/y) && this.#at < text.length)
        this.#expected('a comma, or an edge such as -, -> or !-');
    }
  }

  #chain(): void {
    let start = this.#skipSpace();
    let from = this.#vertex();
    for (let link = this.#link(); link; link = this.#link()) {
      const next = this.#skipSpace();
      const to = this.#vertex();
      const { forward, backward, ...marks } = link;
      const added: PatternEdge[] = [];
      if (forward) added.push({ from, to, directed: true, ...marks });
      if (backward) added.push({ from: to, to: from, directed: true, ...marks });
      for (const edge of added.length > 0 ? added : [{ from, to, ...marks }]) {
        this.pattern.edges.push(edge);
        this.edgeSpans.push({ start, end: this.#at });
      }
      [from, start] = [to, next];
    }
  }

  #vertex(): number {
    const start = this.#at;
    const name = this.#take(NAME) ?? this.#expected('the name of a vertex');
    if (!this.#positions.has(name)) {
      this.#positions.set(name, this.pattern.vertices.push({ name }) - 1);
      this.vertexSpans.push({ start, end: this.#at });
    }
    const position = this.#positions.get(name)!;
    if (!this.#take(/:/y)) return position;
    const vertex = this.pattern.vertices[position]!;
    const label = this.#label(BARE_LABEL);
    if (label === undefined) return position;
    if ((vertex.label ??= label) !== label)
      this.#fail(`${name} cannot have both the label "${vertex.label}" and the label "${label}"`, start);
    return position;
  }

  #link(): { forward: boolean; backward: boolean; absent?: true; label?: string } | undefined {
    const opening = this.#take(/!?<?-/y);
    if (!opening) return undefined;
    let label: string | undefined;
    if (this.#take(/\[/y)) {
      const start = this.#skipSpace();
      label = this.#label(/[^\s"[\],;]+( +[^\s"[\],;]+)*/y);
      if (this.#text[start] !== '"' && COMPARISON.test(label ?? '')) this.#fail(NO_CONDITIONS, start);
      if (!this.#take(/]/y)) this.#expected('] after the edge label');
      if (!this.#take(/-/y)) this.#expected('- or -> after the edge label');
    }
    return {
      forward: !!this.#take(/>/y),
      backward: opening.includes('<'),
      ...(opening.startsWith('!') && { absent: true }),
      ...(label !== undefined && { label }),
    };
  }

  /** Undefined for the wildcard. */
  #label(bare: RegExp): string | undefined {
    const start = this.#skipSpace();
    if (this.#take(/\*/y)) return undefined;
    if (this.#text[start] !== '"')
      return this.#take(bare) ?? this.#expected('a label (in double quotes if it has punctuation)');
    const quoted = this.#take(/"(?:[^"\\]|\\[^])*"/y) ?? this.#fail('This quote is never closed', start);
    return quoted.slice(1, -1).replace(/\\(["\\])/g, '$1');
  }

  #skipSpace(): number {
    while (/[^\S\r\n]/.test(this.#text[this.#at] ?? '')) this.#at++;
    return this.#at;
  }

  #take(token: RegExp): string | undefined {
    const before = this.#at;
    token.lastIndex = this.#skipSpace();
    const found = token.exec(this.#text)?.[0];
    this.#at = found === undefined ? before : this.#at + found.length;
    if (found === undefined && this.#text.slice(before).trim() === '') this.#at = this.#text.length;
    return found;
  }

  #expected(what: string): never {
    const next = this.#text.codePointAt(this.#skipSpace());
    const found =
      next === undefined ? 'the pattern ends' : `found ${JSON.stringify(String.fromCodePoint(next))}`;
    return this.#fail(`Expected ${what}, but ${found}`, this.#at);
  }

  #fail(problem: string, start: number): never {
    throw new PatternError(problem, this.#text, { start, end: Math.max(this.#at, start + 1) });
  }
}

/** Whether the whole text is one such token. */
export function isToken(token: RegExp, text: string): boolean {
  token.lastIndex = 0;
  return token.exec(text)?.[0] === text;
}

function splitSized(name: string): { family?: string; size?: string } {
  return SIZED_NAMES.map((form) => form.exec(name)?.groups).find(Boolean) ?? {};
}

/** Whether text is taken as a name, right or wrong. A misspelt one must not pass for edges between vertices. */
export function readsAsName(text: string): boolean {
  const name = text.trim().toLowerCase();
  if (/^\w{2,}$/.test(name) || splitSized(name).size !== undefined) return true;
  return /^\w+(-\w+)+$/.test(name) && name.split('-').some((word) => WORDS_OF_NAMES.has(word));
}

export function isPresetName(text: string): boolean {
  const name = text.toLowerCase();
  return namedShape(name) !== undefined || presetFamilies.has(splitSized(name).family ?? '');
}

function parseName(text: string): Pattern | undefined {
  const name = text.trim().toLowerCase();
  const start = text.length - text.trimStart().length;
  const fail = (problem: string): never => {
    throw new PatternError(problem, text, { start, end: start + name.length });
  };
  const shape = namedShape(name);
  if (shape || !readsAsName(name)) return shape;
  const { family: familyName = '', size: digits = '' } = splitSized(name);
  const asEdges = name.includes('-')
    ? '. If these are vertices, put spaces around the hyphens'
    : ', as in a-b, b-c';
  const family =
    presetFamilies.get(familyName) ??
    fail(`No pattern has this name. Use one of ${presetNames.join(', ')}, or write edges${asEdges}`);
  const size = Number(digits);
  if (Number.isNaN(size)) fail(`Put the number of vertices in place of K, as in ${familyName}-4`);
  if (size < family.least) fail(`A ${familyName} has at least ${family.least} vertices`);
  if (size > MAX_PLAIN_VERTICES)
    fail(tooManyVertices(digits) + (familyName === 'clique' ? '. The cliques analysis counts any size' : ''));
  return patternOfEdges(family.edges(size));
}

/** Reads the syntax alone, so that an editor can draw a pattern that is not yet connected. */
export function parseDraft(text: string): Pattern {
  return parseName(text) ?? new Parser(text).pattern;
}

/** Reads a name or the text form. Throws a PatternError unless the pattern can be matched. */
export function parsePattern(text: string): Pattern {
  const named = parseName(text);
  if (named) return named;
  const { pattern, vertexSpans, edgeSpans } = new Parser(text);
  const problem = findPatternProblem(pattern);
  if (!problem) return pattern;
  const span = vertexSpans[problem.vertex ?? -1] ?? edgeSpans[problem.edge ?? -1] ?? { start: 0, end: 0 };
  throw new PatternError(problem.message, text, span);
}
