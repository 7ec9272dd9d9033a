import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { asRows } from '../../../electron/common/table-batches.ts';
import { domainTable, rowsTable } from '../../../electron/engine/export/dataset-tables.ts';
import { listOffers } from '../../../electron/engine/export/offers.ts';
import { ProjectReader } from '../../../electron/engine/project/project-reader.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { addMadeUpRun, fingerprint, npyBytes, open, openWhole, save } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
let good, original, entries, manifest, file, sourceName;

async function unzip(bytes) {
  const zip = await yauzl.fromBufferPromise(bytes);
  const found = {};
  for await (const entry of zip.eachEntry())
    found[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  const { 'manifest.json': text, ...arrays } = found;
  return [arrays, JSON.parse(text)];
}

/** As another tool would pack it: deflated, and without zip64. */
function zipped(parts) {
  const zip = new yazl.ZipFile();
  for (const [name, bytes] of parts) zip.addBuffer(Buffer.from(bytes), name);
  zip.end();
  return buffer(zip.outputStream);
}

const repacked = () => zipped([...Object.entries(entries), ['manifest.json', JSON.stringify(manifest)]]);

function putEntry(name, bytes) {
  entries[name] = bytes;
  manifest.entries[name] = { bytes: bytes.length, crc32: crc32(bytes) };
}

/** Returns the project, or the message of a refusal that left nothing behind. */
async function tryToOpen(bytes) {
  writeFileSync(file, bytes);
  try {
    return await openWhole(file, at('work'));
  } catch (error) {
    expect(error).toMatchObject({
      code: 'input',
      message: expect.stringMatching(/is damaged|not a Weft project|newer version/),
    });
    expect(readFileSync(file).equals(bytes)).toBe(true);
    await vi.waitFor(() => expect(readdirSync(at('work'))).toEqual([]), { timeout: 60_000, interval: 5 });
    return error.message;
  }
}

beforeEach(async () => {
  const sandbox = new Sandbox();
  const { id } = sandbox.addGraph(
    [
      ['a', 'b'],
      ['b', 'c'],
    ],
    { vertices: ['a', 'b', 'c'], labels: ['X', 'Y', 'X'] },
  );
  addMadeUpRun(sandbox.project, 'run', { values: Int32Array.of(1, 2), history: [{ iteration: 1 }] });
  file = at('study.weft');
  await save(sandbox.project, file);
  original = fingerprint(sandbox.project);
  sandbox.close();
  good = readFileSync(file);
  [entries, manifest] = await unzip(good);
  sourceName = `datasets/${id}/source.npy`;
});

describe('a project from elsewhere', () => {
  it('opens after another tool has packed it again', async () => {
    expect(fingerprint(await tryToOpen(await repacked()))).toEqual(original);
  });

  it('keeps, through a save, the fields that this release does not know', async () => {
    manifest.boards = [{ title: 'later' }];
    manifest.folder = '/not/a/working/folder';
    manifest.datasets[0].summary.girth = 3;
    manifest.datasets[0].attributes[0].unit = 'kg';
    manifest.runs[0].requested.memoryLimit = 5;
    const project = await tryToOpen(await repacked());
    expect(project.snapshot().folder).toBe(project.folder);
    project.rename(manifest.runs[0].id, (manifest.runs[0].name = 'renamed'));
    await save(project, file);
    expect((await unzip(readFileSync(file)))[1]).toEqual({ ...manifest, savedAt: expect.any(String) });
  });

  it('is named as newer, whatever else has changed in it', async () => {
    manifest = { format: manifest.format, version: 3, everything: 'different' };
    expect(await tryToOpen(await repacked())).toMatch(/saved by a newer version of Weft \(format 3/);
  });
});

describe('a file is refused, with its cause,', () => {
  const changes = {
    'fails its checksum': () => (entries[sourceName] = npyBytes(Int32Array.of(1, 1))),
    'has the wrong size': () => (entries[sourceName] = npyBytes(Int32Array.of(1))),
    'source.npy is missing': () => Reflect.deleteProperty(entries, sourceName),
    'does not list "extra.txt"': () => (entries['extra.txt'] = 'x'),
    'lost its array "source"': () =>
      [entries, manifest.entries].map((all) => Reflect.deleteProperty(all, sourceName)),
    'refers to an id that it lacks': () => putEntry(sourceName, npyBytes(Int32Array.of(0, 3))),
    'has the wrong length': () => putEntry(sourceName, npyBytes(Int32Array.of(0))),
    'not as long as its header says': () => putEntry(sourceName, entries[sourceName].subarray(0, 130)),
    'the dataset of its run "run" is missing': () => (manifest.runs[0].datasetId = 'other'),
    'have the same id': () => manifest.runs.push(manifest.runs[0]),
    'bad runs.0.id': () => (manifest.runs[0].id = '..'),
    'nested too deeply': () =>
      (manifest.runs[0].result = { deep: JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`) }),
    'two entries have one path': () => putEntry(`${sourceName}/inside`, Buffer.from('x')),
    'more than the limit of 200 times its size': () => putEntry(`${sourceName}.more`, Buffer.alloc(20e6)),
  };
  it.each(Object.keys(changes))('when: %s', async (cause) => {
    changes[cause]();
    expect(await tryToOpen(await repacked())).toContain(cause);
  });

  it.each(['journal.jsonl', 'runs/other/a.npy', 'ID/nul.npy', 'ID/a:b', 'ID/a.', 'ID/.hidden'])(
    'when an entry is called %s',
    async (name) => {
      putEntry(name.replace('ID', sourceName.replace('/source.npy', '')), Buffer.from('x'));
      expect(await tryToOpen(await repacked())).toContain('is not a name that a project may hold');
    },
  );

  it('when an entry would leave the working folder', async () => {
    putEntry('XX/XX/escaped', Buffer.from('x'));
    const bytes = Buffer.from((await repacked()).toString('latin1').replaceAll('XX/XX/', '../../'), 'latin1');
    expect(await tryToOpen(bytes)).toContain('is not a name that a project may hold');
    expect(existsSync(at('escaped'))).toBe(false);
  });

  it('when it is no project at all, is cut short, or has a changed manifest', async () => {
    expect(await tryToOpen(Buffer.alloc(0))).toContain('it is empty');
    expect(await tryToOpen(Buffer.from('user,item\n'))).toContain('it is not a zip archive');
    expect(await tryToOpen(await zipped([['a.txt', 'a']]))).toContain('with no manifest.json');
    expect(await tryToOpen(good.subarray(0, -9))).toContain('its end is missing');
    const edited = Buffer.from(good.toString('latin1').replace('"answer":42', '"answer":43'), 'latin1');
    expect(await tryToOpen(edited)).toContain('its manifest fails its checksum');
    await expect(open(at('missing.weft'), at('work'))).rejects.toThrow('there is no such file');
    await expect(open(at(), at('work'))).rejects.toThrow('not a plain file');
  });
});

describe('fuzzing', () => {
  const mutation = fc.tuple(
    fc.constantFrom('set', 'ones', 'cut', 'drop', 'double'),
    fc.noBias(fc.nat()),
    fc.nat(255),
    fc.boolean(),
  );
  function mutated(given, mutations) {
    let bytes = Buffer.from(given);
    for (const [kind, position, value, nearEnd] of mutations) {
      // The directory at the end steers the reader, so it gets half of the blows.
      const span = Math.max(1, Math.min(bytes.length, nearEnd ? 1200 : Infinity));
      const where = Math.max(0, bytes.length - 1 - (position % span));
      if (kind === 'set') bytes[where] = value;
      else if (kind === 'ones') bytes.fill(0xff, where, Math.min(bytes.length, where + 1 + (value % 8)));
      else if (kind === 'cut') bytes = bytes.subarray(0, where);
      else
        bytes = Buffer.concat([
          bytes.subarray(0, where + (kind === 'double' ? value : 0)),
          bytes.subarray(where + (kind === 'drop' ? value : 0)),
        ]);
    }
    return bytes;
  }
  const mutations = fc.array(mutation, { minLength: 1, maxLength: 2 });

  it('of the archive gives a clean error, or the very same project', async () => {
    const forms = fc.constantFrom(good, await repacked());
    await fc.assert(
      fc.asyncProperty(forms, mutations, async (form, changes) => {
        const outcome = await tryToOpen(mutated(form, changes));
        if (typeof outcome === 'string') return;
        expect(fingerprint(outcome)).toEqual(original);
        outcome.close();
      }),
      { seed: 4, numRuns: 1000 },
    );
  });

  async function expectCleanErrorOrUsable() {
    const outcome = await tryToOpen(await repacked());
    if (typeof outcome === 'string') return;
    for (const { id } of [...outcome.contents.datasets, ...outcome.contents.runs])
      listOffers(outcome.snapshot(), id);
    const reader = new ProjectReader(outcome.snapshot());
    for (const { id } of outcome.contents.datasets) {
      const dataset = reader.dataset(id);
      for (const table of [rowsTable(dataset), domainTable(dataset, 'vertices')])
        Array.from(table.batches, asRows);
    }
    reader.close();
    outcome.close();
  }

  it('of arrays whose checksums are right gives a clean error, or a project that can be read', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.keys(entries)),
        fc.array(
          mutation.map(([kind, position, ...rest]) => [
            kind,
            position % 2 ? position : position % 32,
            ...rest,
          ]),
          { minLength: 1, maxLength: 2 },
        ),
        async (name, changes) => {
          [entries, manifest] = await unzip(good);
          putEntry(name, mutated(entries[name], changes));
          await expectCleanErrorOrUsable();
        },
      ),
      { seed: 5, numRuns: 300 },
    );
  });

  it('of the manifest gives a clean error, or a project that can be read', async () => {
    const places = (value, path = []) =>
      Object.entries(value ?? {}).flatMap(([key, inner]) => [
        [...path, key],
        ...(typeof inner === 'object' ? places(inner, [...path, key]) : []),
      ]);
    const values = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, 0, 2 ** 53, true, 'ratings', 'rows', 'users', 'number', 'als', 'cliques'),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...places(manifest)), values, async (place, value) => {
        [entries, manifest] = await unzip(good);
        place.slice(0, -1).reduce((inner, key) => inner[key], manifest)[place.at(-1)] = value;
        await expectCleanErrorOrUsable();
      }),
      { seed: 6, numRuns: 400 },
    );
  });
});
