import { stat } from 'node:fs/promises';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, type ReadingOptions } from '../../../common/import/options.ts';
import type { ImportReport } from '../../../common/import/report.ts';
import type { Monitor } from '../../../common/progress.ts';
import { limits, mebibytes } from '../limits.ts';
import { quoted, ReportBuilder } from '../report-builder.ts';
import { fileBytes, gunzipped, headOf, type Bytes } from './bytes.ts';
import { askEncoding, toUtf8 } from './encoding.ts';
import { openFolder, type Part } from './folder.ts';
import { openArchive, type Archive } from './zip.ts';

const HEAD_BYTES = 1 << 18;
/** Few enough that what is made of them dies young. */
const GROUP_LINES = 1 << 10;

/** A file once it is out of its gzip or zip wrapping. */
export interface Source {
  readonly name: string;
  readonly bytes: Bytes;
  /** The parts of a workbook, or the arrays of a NumPy archive. */
  readonly archive?: Archive;
  /** The files of a folder. */
  readonly parts?: Part[];
  /** Only its first rows are wanted, and soon. */
  readonly isPreview?: boolean;
  /** The first bytes, each as one character. */
  readonly magic: string;
  /** The start of the text as UTF-8, and whether that is all of it. Empty for a binary file. */
  readonly head: Buffer;
  readonly whole: boolean;
  /** The file, if its bytes are to be taken for the text as they are. */
  readonly textFile?: string;
  readonly report: ReportBuilder;
  readonly monitor: Monitor;
  /** Tells the monitor what share of the file has been read. */
  advance(fraction: number): void;
  /** The text as UTF-8, in chunks of whole characters. */
  text(): AsyncIterable<Buffer>;
}

const foreignFormats: [RegExp, string][] = [
  [
    /^\xd0\xcf.\xe0/,
    'is an old Excel file, or a workbook with a password. Save it as .xlsx or CSV without one',
  ],
  [
    /^(BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf|Rar!)/,
    'is compressed in a way that Weft does not read. Unpack it first',
  ],
  [/^.{257}ustar/s, 'is a tar archive. Unpack it first'],
  [/^%PDF-/, 'is a PDF document, not data'],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a)/, 'is a picture, not data'],
  [/^SQLite format 3/, 'is an SQLite database. Export a table as CSV'],
  [/^(\x93NUMPY|ARROW1)/, 'is a NumPy or Arrow file. Save it as Parquet or CSV'],
  [/^\x80[^ -\xff][\x95c(\]}]/, 'is a Python pickle. Save the data as Parquet, CSV or GraphML'],
  [/^\{\\rtf/, 'is rich text. Save it as plain text'],
  [/^\s*<(!doctype html|html)/i, 'is a web page, not data. The download may have failed'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data. Run "git lfs pull"'],
];

/** A stray zero byte does not make text binary. */
function isBinary(start: Buffer): boolean {
  if (!start.includes(0)) return false;
  const top = start.subarray(0, 4096);
  return top.filter((byte) => byte < 9 || byte >= 0xf8).length > 1 + top.length / 50;
}

function chooseMember(name: string, archive: Archive, wanted: string | undefined): Bytes {
  if (archive.has('manifest.json') && [...archive.keys()].every((member) => /\.(npy|json)$/.test(member)))
    throw new InputError(`${name} is a Weft project. Open it instead of importing it.`);
  if (archive.has('mimetype'))
    throw new InputError(`${name} is an OpenDocument file. Save it as .xlsx or CSV.`);
  const members = [...archive.keys()].filter((member) =>
    wanted
      ? member === wanted || member.endsWith(`/${wanted}`)
      : !/(^|\/)(readme|licen[cs]e)[^/]*$/i.test(member),
  );
  if (members.length === 0)
    throw new InputError(`${name} holds no ${wanted ? `file ${quoted(wanted)}` : 'data'}.`);
  if (members.length === 1) return archive.get(members[0]!)!;
  throw new AmbiguousInput({
    message: `${name} holds several files. Which one has the data?`,
    option: 'member',
    choices: members.slice(0, 50).map((value) => ({ label: value, value })),
  });
}

async function unwrap(
  file: string,
  options: ReadingOptions,
  monitor: Monitor,
): Promise<{ bytes: Bytes; start: Buffer; archive?: Archive; parts?: Part[] }> {
  const isFolder = (await stat(file).catch(() => undefined))?.isDirectory();
  const folder = isFolder ? await openFolder(file, monitor) : undefined;
  let bytes = folder?.bytes ?? (await fileBytes(file, monitor));
  for (let depth = 0; depth < 3; depth++) {
    const { head: start } = await headOf(bytes.chunks(), HEAD_BYTES);
    const magic = start.toString('hex', 0, 4);
    if (magic.startsWith('1f8b')) bytes = gunzipped(bytes, monitor);
    else if (magic !== '504b0304' && magic !== '504b0506') return { bytes, start, parts: folder?.parts };
    else {
      const archive = await openArchive(bytes, monitor);
      const isNumpy = archive.size > 0 && [...archive.keys()].every((member) => member.endsWith('.npy'));
      if (isNumpy || archive.has('xl/workbook.xml')) return { bytes, start, archive };
      bytes = chooseMember(bytes.name, archive, options.member);
    }
  }
  throw new InputError(`${bytes.name} is compressed more than twice. Unpack it first.`);
}

export async function openSource(
  file: string,
  options: ReadingOptions,
  monitor: Monitor,
  wholeReport?: ImportReport,
): Promise<Source> {
  const { bytes, start, archive, parts } = await unwrap(file, options, monitor);
  const { name } = bytes;
  const magic = start.toString('latin1', 0, 512);
  const foreign = foreignFormats.find(([pattern]) => pattern.test(magic));
  if (foreign) throw new InputError(`${name} ${foreign[1]}.`);

  const report = new ReportBuilder(name, wholeReport);
  const { encoding } = options;
  const isText = !archive && !/^PAR[1E]\W/.test(magic);
  const notText = (): AmbiguousInput =>
    askEncoding(`${name} is a binary file in no format that Weft reads, or text in UTF-16 or UTF-32`, [
      'utf-16le',
      'utf-16be',
    ]);
  if (isText && !encoding && isBinary(start)) throw notText();
  const { head, whole } = isText
    ? await headOf(toUtf8(name, bytes.chunks(), encoding), HEAD_BYTES)
    : { head: Buffer.alloc(0), whole: false };
  if (isBinary(head)) throw notText();
  if (whole && head.toString().trim() === '') throw new InputError(`${name} is empty.`);
  if (isText && encoding) report.note(`the encoding is ${encoding}.`);

  const advance = (fraction: number): void => monitor.report({ stage: `Reading ${name}`, fraction });
  const text = (): AsyncIterable<Buffer> => toUtf8(name, bytes.chunks(advance), encoding);
  const textFile = (encoding ?? 'utf-8') === 'utf-8' ? bytes.path : undefined;
  return { name, bytes, archive, parts, magic, head, whole, textFile, report, monitor, advance, text };
}

/** For a format that has to be held whole. `what` it is, and a `better` format, are for the message. */
export async function wholeText(source: Source, what: string, better: string): Promise<string> {
  const { head, whole } = await headOf(source.text(), limits.heldBytes);
  if (whole) return head.toString();
  throw new InputError(
    `${source.name} is ${what} of more than ${mebibytes(limits.heldBytes)}, which is the limit. Save it as ${better}.`,
  );
}

export function faultAt({ name }: Source, line: number, problem: string): InputError {
  return new InputError(`${name}, line ${line}: ${problem}.`);
}

export function lineTooLong(name: string, line: number): InputError {
  return new InputError(`${name}: line ${line} is longer than the limit of ${mebibytes(limits.lineBytes)}.`);
}

/** The lines in groups, each with the number of its first line. */
export async function* lineGroups(source: Source): AsyncGenerator<[string[], number]> {
  let [rest, first, afterReturn] = ['', 1, false];
  for await (const chunk of source.text()) {
    if (chunk.length === 0) continue;
    const text = rest + chunk.toString('utf8', afterReturn && chunk[0] === 10 ? 1 : 0);
    const lines = text.replace(/\r\n?/g, '\n').split('\n');
    if (lines[0]!.length > limits.lineBytes) throw lineTooLong(source.name, first);
    afterReturn = chunk.at(-1) === 13;
    rest = lines.pop()!;
    for (let start = 0; start < lines.length; start += GROUP_LINES)
      yield [lines.slice(start, start + GROUP_LINES), first + start];
    first += lines.length;
  }
  if (rest) yield [[rest], first];
}

type LineVisitor = (text: string, line: number) => void;

/** Passes on each line without its outer spaces. Blank lines and comments go to the report instead. */
export function screenLines({ report }: Source, comment: RegExp, visit: LineVisitor): LineVisitor {
  return (given, line) => {
    const text = given.trim();
    if (text === '') report.add('blank', line);
    else if (comment.test(text) || text.startsWith('```')) report.add('comment', line);
    else visit(text, line);
  };
}

export async function eachLine(source: Source, comment: RegExp, visit: LineVisitor): Promise<void> {
  const screen = screenLines(source, comment, visit);
  for await (const [lines, first] of lineGroups(source))
    lines.forEach((text, at) => screen(text, first + at));
}
