import { isUtf8 } from 'node:buffer';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, legacyEncodings } from '../../../common/import/options.ts';
import type { ReportBuilder } from '../report-builder.ts';

/** Turns the next chunk into whole UTF-8 characters. It is called once more, with nothing, at the end. */
type Transcoder = (chunk?: Buffer) => Buffer;

const marks: [string, string][] = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

// Some releases of Node decode this range of Windows-1252 as Latin-1's control codes.
const WINDOWS_80_TO_9F = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function fromWindows1252(latin1: string): string {
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_80_TO_9F[byte.charCodeAt(0) - 0x80]!);
}

/** The encoding that the first bytes prove or declare, if they do. */
export function evidentEncoding(head: Buffer): string | undefined {
  const marked = marks.find(([mark]) => head.toString('hex', 0, 4).startsWith(mark));
  if (marked) return marked[1];
  const start = head.subarray(0, 2048);
  const [even, odd] = [0, 1].map((side) => start.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (odd! > start.length / 5 && even! < odd! / 10) return 'utf-16le';
  if (even! > start.length / 5 && odd! < even! / 10) return 'utf-16be';
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)/.exec(start.toString('latin1'))?.[1];
  // Editors change a file's encoding and leave its declaration, so the Unicode ones prove nothing.
  const isStale =
    /^utf|ascii/i.test(declared ?? '') ||
    (/^(iso-8859-1|windows-1252)$/i.test(declared ?? '') && isUtf8(head));
  return isStale ? undefined : declared;
}

/** Holds back the bytes that `whole` leaves over, for the next chunk. */
function carrying(whole: (bytes: Buffer) => number, convert: (bytes: Buffer) => Buffer): Transcoder {
  let rest: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = !chunk ? rest : rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const end = chunk ? whole(bytes) : bytes.length;
    rest = Buffer.from(bytes.subarray(end));
    return convert(bytes.subarray(0, end));
  };
}

function lastCharacterStart(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3) && bytes[at]! >= 0x80; at--) {
    if (bytes[at]! >= 0xc0) return at;
  }
  return bytes.length;
}

/** Files joined from several sources mix encodings, so only the bytes that are not UTF-8 are mended. */
function mendUtf8(bytes: Buffer, report: ReportBuilder): Buffer {
  let [strays, inLongRuns] = [0, 0];
  const text = bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const piece = Buffer.from(run, 'latin1');
    if (isUtf8(piece)) return piece.toString();
    strays += run.length;
    if (run.length > 3) inLongRuns += run.length;
    return fromWindows1252(run);
  });
  // Western text has an accent here and there. Whole words of high bytes are another script.
  if (inLongRuns > strays / 2) {
    throw new AmbiguousInput({
      message: `${report.file} is not UTF-8, and does not look like Western European text. Which encoding is it in?`,
      option: 'encoding',
      choices: Object.entries(legacyEncodings).map(([value, script]) => ({
        label: `${script} (${value})`,
        value,
      })),
    });
  }
  report.warn(
    'some text is not UTF-8, and was read as Windows-1252. If accents look wrong, give the encoding.',
  );
  return Buffer.from(text);
}

function transcoder(encoding: string | undefined, report: ReportBuilder): Transcoder {
  if (!encoding)
    return carrying(lastCharacterStart, (bytes) => (isUtf8(bytes) ? bytes : mendUtf8(bytes, report)));
  const invalid = (): InputError =>
    new InputError(`${report.file} is not valid ${encoding}, or is cut short.`);
  if (/^utf-32[lb]e$/.test(encoding)) {
    const convert = (bytes: Buffer): Buffer => {
      if (bytes.length % 4 !== 0) throw invalid();
      const characters = Array.from({ length: bytes.length / 4 }, (_, at) => {
        const point = encoding === 'utf-32le' ? bytes.readUInt32LE(4 * at) : bytes.readUInt32BE(4 * at);
        if (point > 0x10ffff) throw invalid();
        return String.fromCodePoint(point);
      });
      return Buffer.from(characters.join(''));
    };
    return carrying((bytes) => bytes.length & ~3, convert);
  }
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(encoding.replace(/^latin-1$/i, 'latin1'), { fatal: true });
  } catch {
    throw new InputError(
      `${report.file}: the encoding "${encoding}" is not known. Try utf-8, utf-16le or windows-1252.`,
    );
  }
  if (decoder.encoding === 'windows-1252')
    return (chunk) => Buffer.from(fromWindows1252(chunk?.toString('latin1') ?? ''));
  return (chunk) => {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw invalid();
    }
  };
}

/** Without an encoding, the text is UTF-8 wherever it can be, and Windows-1252 elsewhere. */
export async function* toUtf8(
  chunks: AsyncIterable<Buffer>,
  encoding: string | undefined,
  report: ReportBuilder,
): AsyncGenerator<Buffer> {
  const transcode = transcoder(encoding, report);
  let atStart = true;
  for await (const chunk of chunks) {
    let text = transcode(chunk);
    while (atStart && text.toString('hex', 0, 3) === 'efbbbf') text = text.subarray(3);
    atStart = false;
    yield text;
  }
  yield transcode();
}
