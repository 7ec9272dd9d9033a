import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodings } from '../../../electron/common/import/options.ts';
import { toUtf8 } from '../../../electron/engine/import/source/encoding.ts';
import { weft } from '../../support/cli.ts';
import { useImporter } from '../../support/importing.ts';

const { load, refusal, write } = useImporter();

/** The bytes are those that Python's codecs give. */
const words = {
  'windows-1252': ['€“œé', '80939ce9'],
  'windows-1250': ['Šśř', '8a9cf8'],
  'windows-1251': ['Абё', 'c0e1b8'],
  'windows-1253': ['Αβ', 'c1e2'],
  'windows-1255': ['אב', 'e0e1'],
  'windows-1256': ['ال', 'c7e1'],
  gb18030: ['中', 'd6d0'],
  big5: ['中', 'a4a4'],
  shift_jis: ['日①', '93fa8740'],
  'euc-kr': ['한', 'c7d1'],
};
const table = (user) => `user,item,rating\n${user},x,4\n`;
const legacy = (hex) => Buffer.from(table(Buffer.from(hex, 'hex').toString('latin1')), 'latin1');
const files = [
  ...Object.entries(words).map(([encoding, [word, hex]]) => [encoding, word, legacy(hex)]),
  ['utf-16le', 'Zoë', Buffer.from(`\ufeff${table('Zoë')}`, 'utf16le')],
  ['utf-16le', 'Ann', Buffer.from(table('Ann'), 'utf16le')],
  ['utf-16be', 'Zoë', Buffer.from(`\ufeff${table('Zoë')}`, 'utf16le').swap16()],
];

describe('text that is not UTF-8', () => {
  it.each(files)('in %s is asked about, and one answer reads %s', async (encoding, word, bytes) => {
    const { question } = await refusal(bytes);
    expect(question.option).toBe('encoding');
    expect(question.choices.map(({ value }) => value)).toContain(encoding);
    expect((await load(bytes, { encoding })).rows).toEqual([[word, 'x', 4]]);
  });

  it('is tested in every encoding on offer', () =>
    expect(new Set(files.map(([encoding]) => encoding))).toEqual(new Set(Object.keys(encodings))));

  it('is noticed deep in a file, and shown', async () => {
    const bytes = Buffer.from(`${table('a')}${'b,y,3\n'.repeat(200_000)}Zoë,y,3\n`, 'latin1');
    expect((await refusal(bytes)).message).toMatch(/not UTF-8 text, as in "Zo\ufffd,y,3"/);
  });

  it('in UTF-32 is to be saved as UTF-8, whatever the answer', async () => {
    const bytes = Buffer.from(Uint32Array.from(`\ufeff${table('a')}`, (one) => one.codePointAt(0)).buffer);
    for (const encoding of [undefined, 'utf-16le', 'utf-32le', 'windows-1252'])
      expect((await refusal(bytes, { encoding })).message).toMatch(/save (it|the file) as UTF-8/i);
  });

  it('in a side table has a flag of its own, and keeps the signs of Windows-1252 on the oldest Node', async () => {
    const names = write(Buffer.from('id,name\na,\x80\x93\x9c\xe9\nb,B\n', 'latin1'), 'names.csv');
    const command = ['pagerank', write('a b\n', 'edges.txt'), '--side-table', names];
    expect(await weft(...command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--table-encoding windows-1252'),
    });
    expect((await weft(...command, '--table-encoding', 'windows-1252')).stdout).toContain('€“œé');
  });
});

it('gives whole characters wherever the chunks end', () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom(...'aé中😀\n') }),
      fc.nat(),
      fc.constantFrom('utf-8', 'utf-16le'),
      async (text, cut, encoding) => {
        const bytes = Buffer.from(text, encoding);
        const at = cut % (bytes.length + 1);
        let read = '';
        for await (const chunk of toUtf8('data', [bytes.subarray(0, at), bytes.subarray(at)], encoding))
          read += chunk.toString();
        expect(read).toBe(text);
      },
    ),
    { seed: 1 },
  ));
