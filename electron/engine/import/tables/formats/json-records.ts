// JSON records one after another. Each is parsed alone, so that a bad one costs only itself and the report can name it.
import { callAddon } from '../../../devices/native/addon.ts';
import { limits } from '../../limits.ts';
import { lineGroups, lineTooLong, type Source } from '../../source/source.ts';
import { cellText } from '../../writing/dictionary.ts';
import { BATCH_CELLS } from '../batch.ts';
import type { Batch } from '../table.ts';
import { brackets, isRecord, parseJson, type Fields } from './json-values.ts';

export interface Parsed {
  /** Absent on a blank line; text where the line is no record. */
  record?: Fields | string;
  line: number;
}

function parsed(text: string, line: number): Parsed {
  if (text.trim() === '') return { line };
  try {
    const record = parseJson(text.endsWith(',') ? text.slice(0, -1) : text);
    return { record: isRecord(record) ? record : text, line };
  } catch {
    return { record: text, line };
  }
}

/** Cuts text into records that may span lines or share one. */
class RecordCutter {
  readonly #file: string;
  #held = '';
  #firstLine = 0;
  #depth = 0;

  constructor(file: string) {
    this.#file = file;
  }

  *take(text: string, line: number): Generator<[string, number]> {
    // Only a new record can begin here, so the one before has lost its end.
    if (this.#depth > 0 && text[0] === '{' && !/[,[:]$/.test(this.#held.trimEnd())) yield* this.finish();
    if (this.#depth === 0 && !/^\s*[{[]/.test(text)) return yield [text.trim() === ',' ? '' : text, line];
    let start = 0;
    for (const [at, step] of brackets(text)) {
      if (this.#depth === 0 && step < 0) continue;
      if (this.#depth === 0) [start, this.#firstLine] = [at, line];
      if ((this.#depth += step) > 0) continue;
      this.#held += text.slice(start, at + 1);
      yield* this.finish();
    }
    if (this.#depth > 0) this.#held += `${text.slice(start)} `;
    if (this.#held.length > limits.lineBytes) throw lineTooLong(this.#file, this.#firstLine);
  }

  *finish(): Generator<[string, number]> {
    if (this.#held) yield [this.#held, this.#firstLine];
    [this.#held, this.#depth] = ['', 0];
  }
}

/** Whether most records near the start fill a line each, as in JSON Lines proper. */
export function isOnePerLine({ head }: Source): boolean {
  const lines = head
    .toString()
    .split(/\s*[\r\n]\s*/, 200)
    .filter((line) => /^[{["]/.test(line));
  return 2 * lines.filter((line) => isRecord(parsed(line, 0).record)).length >= lines.length;
}

export async function* recordGroups(source: Source): AsyncGenerator<Parsed[]> {
  const cutter = isOnePerLine(source) ? undefined : new RecordCutter(source.name);
  const parseAll = (pieces: [string, number][]): Parsed[] => pieces.map(([text, line]) => parsed(text, line));
  for await (const [lines, first] of lineGroups(source)) {
    yield parseAll(
      cutter
        ? lines.flatMap((text, at) => [...cutter.take(text, first + at)])
        : lines.map((text, at) => [text, first + at]),
    );
  }
  if (cutter) yield parseAll([...cutter.finish()]);
}

/** A row for each line, with a cell for each key. The rows of the `odd` records are still to be filled in. */
export interface CutLines {
  batch: Batch;
  odd: Parsed[];
}

/** For records that fill a line each. The addon cuts up the plain ones that have only the keys known by then. */
export async function* cutLines(source: Source, knownKeys: () => string[]): AsyncGenerator<CutLines> {
  let [rest, firstLine]: [Buffer, number] = [Buffer.alloc(0), 1];
  function* cut(last: boolean): Generator<CutLines> {
    for (;;) {
      const keys = knownKeys();
      const fields = { bytes: rest, last, keys, mostRows: Math.ceil(BATCH_CELLS / keys.length) };
      const taken = callAddon<{ batch: Batch; odd: Int32Array; bytes: number }>(
        'cutJsonLines',
        undefined,
        fields,
      );
      if (taken.batch.rows === 0) return;
      const batch = { ...taken.batch, firstLine };
      const odd = Array.from(taken.odd, (row) => parsed(cellText(batch, row * keys.length), firstLine + row));
      [rest, firstLine] = [rest.subarray(taken.bytes), firstLine + batch.rows];
      yield { batch, odd };
    }
  }
  for await (const chunk of source.text()) {
    rest = Buffer.concat([rest, chunk]);
    yield* cut(false);
    if (rest.length > limits.lineBytes) throw lineTooLong(source.name, firstLine);
  }
  yield* cut(true);
}
