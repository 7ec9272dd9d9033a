import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runCommand } from '../../electron/analyses/run-command.ts';
import { specNamed, specs } from '../../electron/analyses/specs.ts';
import { planAls } from '../../electron/analyses/recommenders/least-squares/memory.ts';
import { describeEstimate, estimateMemory } from '../../electron/analyses/estimate.ts';
import { parseBytes, spellBytes } from '../../electron/common/memory/parse-bytes.ts';
import { requiredParameters } from '../support/required-parameters.ts';

const ratings = (users, items, rows) => ({
  kind: 'ratings',
  rows,
  hasValue: true,
  summary: { users, items, ratings: rows },
});
const netflix = ratings(480_189, 17_770, 100_480_507);
const rmat22 = { kind: 'graph', rows: 2 ** 26, summary: { vertices: 2 ** 22, edges: 64e6 } };

function verdict(dataset, analysis, given, more = {}) {
  const parameters = specNamed(analysis).parameters.parse(given);
  const setting = {
    backend: 'cuda',
    devices: 1,
    capacityBytes: more.limitBytes ?? 24e9,
    hostCapacityBytes: 64e9,
    ...more,
  };
  const found = estimateMemory({ analysis, parameters, dataset }, setting);
  return (
    found && { ...found.estimate, refusal: found.refusal, text: describeEstimate(found.estimate, setting) }
  );
}

describe('sizes', () => {
  it('are read in decimal and in binary units', () => {
    const texts = ['2GB', ' 1.5 g ', '512MiB', '.5kb', '4096', '7 B', '1TiB'];
    expect(texts.map(parseBytes)).toEqual([2e9, 1.5e9, 2 ** 29, 500, 4096, 7, 2 ** 40]);
    for (const text of ['', 'GB', '0', '-1GB', '1e9', '2 gigs', '1,5GB', '2iB', '0.1', '99999TB'])
      expect(parseBytes(text), text).toBeUndefined();
  });

  it('are spelt so that they read back exactly', () => {
    expect([512e6, 2 ** 31, 1.5e9, 999].map(spellBytes)).toEqual(['512MB', '2GiB', '1.5GB', '999B']);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 2 ** 50 }), (bytes) => parseBytes(spellBytes(bytes)) === bytes),
      { seed: 1 },
    );
  });

  it('and devices go into a copied command', () => {
    const run = {
      analysis: 'cliques',
      datasetId: 'g',
      parameters: {},
      requested: { backend: 'cuda', devices: [0, 0, 1], memoryLimit: 128e6 },
    };
    expect(runCommand(run, { datasets: [], runs: [] }, 'a.weft')).toMatch(
      /--devices 0,0,1 --memory-limit 128MB$/,
    );
  });
});

describe('estimates', () => {
  const als = { factors: 100, biases: false, testFraction: 0.014 };

  it('give the 3.2 GB that was measured for netflix-shaped', () => {
    expect(verdict(netflix, 'als', als)).toMatchObject({ outOfCore: false, refusal: undefined });
    expect(verdict(netflix, 'als', als).deviceBytes / 3.2e9).toBeCloseTo(1, 1);
  });

  it('say when data will stay in host memory', () => {
    expect(verdict(netflix, 'als', als, { limitBytes: 512e6 }).text).toMatch(
      /^Up to 512 MB on the GPU, and 1.7\d GB of host memory. All of it would take 3.\d+ GB/,
    );
    expect(verdict(rmat22, 'cliques', { size: 4 }, { limitBytes: 128e6 })).toMatchObject({
      outOfCore: true,
      refusal: undefined,
    });
    expect(verdict(rmat22, 'cliques', { size: 4 })).toMatchObject({ outOfCore: false });
    expect(verdict(netflix, 'als', als, { devices: 2 }).text).toMatch(/^About 1.\d+ GB on each of 2 GPUs/);
  });

  it('refuse what cannot fit in any way, with both sizes', () => {
    expect(verdict(netflix, 'als', als, { limitBytes: 256e6 }).refusal).toMatch(
      /at least 3\d\d MB of GPU memory, for the model \(199 MB\).* limit is 256 MB/,
    );
    expect(verdict(ratings(1e8, 1e6, 1e9), 'als', als).refusal).toMatch(
      /the model \(40.4 GB\).* the card has 24 GB/,
    );
    expect(verdict(ratings(1e7, 1e5, 1e10), 'als', als).refusal).toMatch(
      /about 170 GB of host memory, and this computer has 64 GB/,
    );
    expect(verdict(netflix, 'als', als, { backend: 'webgpu', limitBytes: 512e6 }).refusal).toMatch(
      /WebGPU cannot/,
    );
  });

  it('exist for every analysis', () => {
    for (const { name, datasetKind } of specs) {
      const found = verdict(datasetKind === 'graph' ? rmat22 : netflix, name, requiredParameters[name] ?? {});
      if (!['components', 'cores', 'links', 'path', 'triads'].includes(name))
        expect(found.deviceBytes, name).toBeGreaterThan(1e8);
      expect(found.hostBytes, name).toBeGreaterThan(1e8);
    }
  });

  it('lay ALS out within the capacity, and keep more as that grows', () => {
    const sizes = { users: 480_189, items: 17_770, train: 9e7, test: 9e6, validation: 1e6 };
    const kept = (capacityBytes, devices) => {
      const layout = planAls({ factors: 100, earlyStopping: false }, sizes, {
        backend: 'cuda',
        devices,
        capacityBytes,
      });
      const bytes = Object.values(layout.keepBytes).reduce((sum, part) => sum + part);
      expect(199e6 + 107e6 + bytes + 2 * layout.blockBytes).toBeLessThan(capacityBytes);
      return bytes;
    };
    const capacities = fc.integer({ min: 400e6, max: 2e9 });
    fc.assert(
      fc.property(
        capacities,
        fc.integer({ min: 1, max: 4 }),
        (bytes, devices) => kept(bytes, devices) <= kept(bytes + 1e8, devices),
      ),
      { seed: 1 },
    );
  });
});
