// The records of a zip archive, by PKWARE's APPNOTE. No library adds to an archive without overwriting its directory.
import { InputError } from '../../../common/errors.ts';
import { readPart, type ByteSource } from '../storage/byte-source.ts';

export interface ZipEntry {
  name: string;
  /** Of its header. */
  offset: number;
  bytes: number;
  crc32: number;
  /** Its size in the file, if it is deflated. */
  packedBytes?: number;
}

const LOCAL = { signature: 0x04034b50, bytes: 30 };
const CENTRAL = { signature: 0x02014b50, bytes: 46 };
const END_64 = { signature: 0x06064b50, bytes: 56 };
const LOCATOR = { signature: 0x07064b50, bytes: 20 };
const END = { signature: 0x06054b50, bytes: 22 };
const [ZIP64_FIELD, ANCHOR_FIELD] = [1, 0x4657];
const [STORED, DEFLATED] = [0, 8];
const IN_ZIP64 = 0xffffffff;
const VERSION_NEEDED = 45;
/** Unix, and a version that tells Weft's own end record from that of a tool which has changed the archive. */
const MADE_BY = 0x033d;
const FIRST_DAY_OF_1980 = 0x21;
const PLAIN_FILE = 0o100644 * 0x10000;
const LONGEST_COMMENT = 0xffff;

/** Little-endian numbers, each after its width in bytes. */
function packed(...fields: [width: 2 | 4 | 8, value: number][]): Buffer {
  const bytes = Buffer.allocUnsafe(fields.reduce((sum, [width]) => sum + width, 0));
  let at = 0;
  for (const [width, value] of fields) {
    at = bytes.writeUIntLE(value, at, Math.min(width, 6));
    if (width === 8) at = bytes.writeUInt16LE(0, at);
  }
  return bytes;
}

function long(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

/** The part that both of an entry's headers have: flags, method, time, date, checksum, sizes and two lengths. */
function sharedFields({ name, crc32 }: ZipEntry, extraBytes: number): [2 | 4, number][] {
  // prettier-ignore
  return [[2, VERSION_NEEDED], [2, 0], [2, STORED], [2, 0], [2, FIRST_DAY_OF_1980], [4, crc32],
    [4, IN_ZIP64], [4, IN_ZIP64], [2, name.length], [2, extraBytes]];
}

/** The file's first header ends with the anchor, which says where its latest whole version ends. */
export function encodeHeader(entry: ZipEntry, anchor = 0): Buffer {
  const extra = Buffer.concat([
    packed([2, ZIP64_FIELD], [2, 16], [8, entry.bytes], [8, entry.bytes]),
    entry.offset === 0 ? packed([2, ANCHOR_FIELD], [2, 8], [8, anchor]) : Buffer.alloc(0),
  ]);
  const fixed = packed([4, LOCAL.signature], ...sharedFields(entry, extra.length));
  return Buffer.concat([fixed, Buffer.from(entry.name), extra]);
}

export function encodeAnchor(end: number): Buffer {
  return packed([8, end]);
}

/** The directory and the end records, for the position `start`. Their length does not depend on it. */
export function encodeDirectory(entries: ZipEntry[], start: number): Buffer {
  const records = entries.flatMap((entry) => [
    // prettier-ignore
    packed([4, CENTRAL.signature], [2, MADE_BY], ...sharedFields(entry, 28), [2, 0], [2, 0], [2, 0], [4, PLAIN_FILE], [4, IN_ZIP64]),
    Buffer.from(entry.name),
    packed([2, ZIP64_FIELD], [2, 24], [8, entry.bytes], [8, entry.bytes], [8, entry.offset]),
  ]);
  const [count, bytes] = [entries.length, records.reduce((sum, { length }) => sum + length, 0)];
  // prettier-ignore
  return Buffer.concat([
    ...records,
    packed([4, END_64.signature], [8, END_64.bytes - 12], [2, MADE_BY], [2, VERSION_NEEDED], [4, 0], [4, 0],
      [8, count], [8, count], [8, bytes], [8, start]),
    packed([4, LOCATOR.signature], [4, 0], [8, start + bytes], [4, 1]),
    packed([4, END.signature], [2, 0], [2, 0], [2, 0xffff], [2, 0xffff], [4, IN_ZIP64], [4, IN_ZIP64], [2, 0]),
  ]);
}

/** Where the data of the extra field `id` begins, among the fields from `start` up to `end`. */
function findField(bytes: Buffer, start: number, end: number, id: number): number | undefined {
  for (let at = start; at + 4 <= end; at += 4 + bytes.readUInt16LE(at + 2))
    if (bytes.readUInt16LE(at) === id) return at + 4;
  return undefined;
}

function read(file: ByteSource, offset: number, bytes: number): Buffer {
  return readPart(file, offset, Buffer.alloc(bytes));
}

/** Where the entry's bytes lie, as they are stored. */
export function dataOf(file: number, entry: Omit<ZipEntry, 'crc32'>): ByteSource {
  const header = read({ file, start: entry.offset, bytes: LOCAL.bytes }, 0, LOCAL.bytes);
  if (header.readUInt32LE() !== LOCAL.signature) throw new InputError(`${entry.name} is not in its place`);
  const start = entry.offset + LOCAL.bytes + header.readUInt16LE(26) + header.readUInt16LE(28);
  return { file, start, bytes: entry.packedBytes ?? entry.bytes };
}

export interface Anchor {
  position: number;
  end: number;
}

/** `start` is the first bytes of the file. */
export function findAnchor(start: Buffer): Anchor | undefined {
  if (start.length < LOCAL.bytes) return undefined;
  const extra = LOCAL.bytes + start.readUInt16LE(26);
  const position = findField(
    start,
    extra,
    Math.min(start.length - 8, extra + start.readUInt16LE(28)),
    ANCHOR_FIELD,
  );
  return position === undefined ? undefined : { position, end: long(start, position) };
}

export interface DirectoryPlace {
  count: number;
  start: number;
  bytes: number;
  /** Whether Weft wrote it. */
  isOwn: boolean;
}

/** For an archive that ends at `end`. Undefined if none does. */
export function findDirectory(file: ByteSource, end: number): DirectoryPlace | undefined {
  if (end > file.bytes) return undefined;
  const length = Math.min(end, END_64.bytes + LOCATOR.bytes + END.bytes + LONGEST_COMMENT);
  const tail = read(file, end - length, length);
  let at = length - END.bytes;
  while (
    at >= 0 &&
    (tail.readUInt32LE(at) !== END.signature || at + END.bytes + tail.readUInt16LE(at + 20) !== length)
  )
    at--;
  if (at < 0) return undefined;
  const wide = at - LOCATOR.bytes - END_64.bytes;
  if (wide < 0 || tail.readUInt32LE(at - LOCATOR.bytes) !== LOCATOR.signature)
    return {
      count: tail.readUInt16LE(at + 10),
      bytes: tail.readUInt32LE(at + 12),
      start: tail.readUInt32LE(at + 16),
      isOwn: false,
    };
  const isOwn = tail.readUInt16LE(wide + 12) === MADE_BY;
  return { count: long(tail, wide + 32), bytes: long(tail, wide + 40), start: long(tail, wide + 48), isOwn };
}

/** Throws a RangeError or an InputError for a directory that makes no sense. */
export function readDirectory(file: ByteSource, place: DirectoryPlace): ZipEntry[] {
  if (place.start + place.bytes > file.bytes) throw new InputError('its directory lies past its end');
  const directory = read(file, place.start, place.bytes);
  let at = 0;
  return Array.from({ length: place.count }, (): ZipEntry => {
    if (directory.readUInt32LE(at) !== CENTRAL.signature) throw new InputError('its directory is spoilt');
    const extra = at + CENTRAL.bytes + directory.readUInt16LE(at + 28);
    const comment = extra + directory.readUInt16LE(at + 30);
    const name = directory.toString('utf8', at + CENTRAL.bytes, extra);
    let wide = findField(directory, extra, comment, ZIP64_FIELD);
    const [bytes, packedBytes, offset] = [24, 20, 42].map((field) => {
      const value = directory.readUInt32LE(at + field);
      return value === IN_ZIP64 && wide !== undefined ? long(directory, (wide += 8) - 8) : value;
    }) as [number, number, number];
    const [method, crc32] = [directory.readUInt16LE(at + 10), directory.readUInt32LE(at + 16)];
    if (method !== STORED && method !== DEFLATED) throw new InputError(`${name} is packed in an unknown way`);
    if (offset + (method === STORED ? bytes : packedBytes) > place.start)
      throw new InputError(`${name} lies past its end`);
    at = comment + directory.readUInt16LE(at + 32);
    return { name, offset, bytes, crc32, packedBytes: method === DEFLATED ? packedBytes : undefined };
  });
}
