import { isUtf8 } from 'node:buffer';
import { InputError } from '../../../common/errors.ts';
import { AmbiguousInput, encodings } from '../../../common/import/options.ts';
import { quoted } from '../report-builder.ts';

export function askEncoding(problem: string, offered = Object.keys(encodings)): AmbiguousInput {
  return new AmbiguousInput({
    message: `${problem}. Save it as UTF-8, or say which encoding it is in.`,
    option: 'encoding',
    choices: offered.map((value) => ({ label: encodings[value]!, value })),
  });
}

function lastCharacterStart(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3) && bytes[at]! >= 0x80; at--) {
    if (bytes[at]! >= 0xc0) return at;
  }
  return bytes.length;
}

/** The parsers take UTF-8 as bytes, so it is only checked, which is a hundred times quicker than decoding it. */
async function* checkedUtf8(file: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const checked = (bytes: Buffer): Buffer => {
    if (isUtf8(bytes)) return bytes;
    const text = bytes.toString();
    const at = text.indexOf('\ufffd');
    const place = /.*\ufffd.*/.exec(text.slice(Math.max(0, at - 30), at + 30))![0];
    throw askEncoding(`${file} is not UTF-8 text, as in ${quoted(place)}`);
  };
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const end = lastCharacterStart(bytes);
    rest = Buffer.from(bytes.subarray(end));
    yield checked(bytes.subarray(0, end));
  }
  yield checked(rest);
}

function decoderOf(file: string, encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(
      `${file}: the encoding "${encoding}" is not known. Try utf-8, utf-16le or windows-1252, or save the file as UTF-8.`,
    );
  }
}

async function* decoded(
  file: string,
  chunks: AsyncIterable<Buffer>,
  decoder: InstanceType<typeof TextDecoder>,
): AsyncGenerator<Buffer> {
  const decode = (chunk?: Buffer): Buffer => {
    try {
      // Bytes always go in as a stream: without that, Node 20.18.3 and later take Windows-1252 for Latin-1.
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw askEncoding(`${file} is not valid ${decoder.encoding}, or is cut short`);
    }
  };
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}

/** The text in chunks of whole UTF-8 characters, without its byte-order mark. */
export async function* toUtf8(
  file: string,
  chunks: AsyncIterable<Buffer>,
  encoding = 'utf-8',
): AsyncGenerator<Buffer> {
  const decoder = decoderOf(file, encoding);
  const texts = decoder.encoding === 'utf-8' ? checkedUtf8(file, chunks) : decoded(file, chunks, decoder);
  let atStart = true;
  for await (let text of texts) {
    while (atStart && text.toString('hex', 0, 3) === 'efbbbf') text = text.subarray(3);
    atStart = false;
    yield text;
  }
}
