import zlib from 'node:zlib';

const TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0);
  return rest;
});

/** A zip entry's checksum, which yauzl does not check. `earlier` is that of the bytes before these. */
export function crc32(bytes: Uint8Array, earlier = 0): number {
  // Node has its own only from 20.15.
  if (typeof zlib.crc32 === 'function') return zlib.crc32(bytes, earlier);
  let sum = ~earlier;
  for (let at = 0; at < bytes.length; at++) sum = (sum >>> 8) ^ TABLE[(sum ^ bytes[at]!) & 0xff]!;
  return ~sum >>> 0;
}
