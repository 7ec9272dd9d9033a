import zlib from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { crc32 } from '../../../electron/engine/storage/crc32.ts';

it('gives the same checksum, piece by piece, on a Node that has none of its own', () => {
  const bytes = Uint8Array.from({ length: 1000 }, (_, at) => at * at + 7 * at);
  const own = zlib.crc32;
  onTestFinished(() => void (zlib.crc32 = own));
  zlib.crc32 = undefined;
  expect(crc32(Buffer.from('123456789'))).toBe(0xcbf43926);
  expect(crc32(bytes.subarray(300), crc32(bytes.subarray(0, 300)))).toBe(own(bytes));
});
