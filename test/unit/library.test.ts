// The first test uses the built package, as another package would. `npm test` builds it first.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import ts from 'typescript';
import { afterAll, describe, expect, it } from 'vitest';
import { warningsOf } from '../../electron/analyses/results.ts';
import { specs } from '../../electron/analyses/specs.ts';
import { packageRoot } from '../../electron/system/package-root.ts';
import { openBackend, openProject, WeftError } from '../../electron/library/index.ts';
import { writeFilmClub } from '../support/film-club.ts';
import { libraryExample } from '../support/manual.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'weft-library-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function write(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

async function expectRefusal(call, message, code = 'input') {
  const error = await (async () => call())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(WeftError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
}

const [ratingsFile] = writeFilmClub(folder);

describe('the built package', () => {
  mkdirSync(path.join(folder, 'node_modules'));
  symlinkSync(packageRoot, path.join(folder, 'node_modules/weft'), 'junction');
  const example = write('example.mjs', libraryExample());

  it('has types that accept the example and every analysis, and catch mistakes', () => {
    const mistakes = write(
      'mistakes.mts',
      `import { openBackend, openProject, type AnalysisName } from 'weft';
      declare global { var process: { argv: string[] } }
      export const names: AnalysisName[] = ${JSON.stringify(specs.map(({ name }) => name))};
      const [project, backend] = [await openProject(), await openBackend()];
      const graph = await project.load('edges.csv');
      // @ts-expect-error
      await project.run(graph, 'alchemy');
      // @ts-expect-error
      await project.sweep(graph, 'als', { vary: { factors: ['many'] } });
      // @ts-expect-error
      await project.run(graph, 'als', { factors: 'many' });
      // @ts-expect-error
      export const count: number = (await project.run(graph, 'match', { pattern: 'triangle' })).result.subgraphs;
      // @ts-expect-error
      await backend.columnSums({ table: await backend.array('int32', [1]), width: 1, result: await backend.array('float32', [0]) });`,
    );
    const settings = {
      strict: true,
      checkJs: true,
      module: 'nodenext',
      target: 'es2022',
      types: [],
      noEmit: true,
    };
    const program = ts.createProgram(
      [example, mistakes],
      ts.convertCompilerOptionsFromJson(settings, folder).options,
    );
    const entry = program.getSourceFiles().filter(({ fileName }) => /out\/types\/library\//.test(fileName));
    expect(entry).toHaveLength(2);
    const declarations = program.getSourceFiles().filter(({ fileName }) => fileName.includes('out/types/'));
    expect(declarations.flatMap(({ text }) => text.match(/from ['"](?!\.|zod).*/g) ?? [])).toEqual([]);
    const problems = [...declarations, ...[example, mistakes].map((file) => program.getSourceFile(file))]
      .flatMap((file) => program.getSemanticDiagnostics(file))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
    expect(problems).toEqual([]);
  });
});

describe('the library', () => {
  it('counts as leaked what the run before the last one trained on', async () => {
    const project = await openProject();
    const ratings = await project.load(ratingsFile);
    const train = (seed, earlier?) =>
      project.run(
        ratings,
        'als',
        { factors: 2, iterations: 1, seed, startFrom: earlier?.id },
        { backend: 'cpu' },
      );
    const second = await train(2, await train(1));
    const third = await train(2, second);
    await project.close();
    expect(second.result.leakedRows).toBeGreaterThan(0);
    expect(third.result.leakedRows).toBe(second.result.leakedRows);
  });

  it('tests lists with seen items on repeats, or says that its split holds none', async () => {
    const project = await openProject();
    const logOf = (name, timeOf) => {
      const rows = Array.from({ length: 600 }, (_, at) => `c${at % 60},p${(at * at) % 7},${timeOf(at)}`);
      return project.load(write(name, ['customer,product,timestamp', ...rows].join('\n')));
    };
    const log = await logOf('log.csv', (at) => 1.7e9 + at);
    const byDefault = await project.run(log, 'ease', { includeSeen: true });
    expect(byDefault.result.repeatRows).toBeGreaterThan(0);
    expect(warningsOf(byDefault).join()).not.toMatch(/no repeats/);
    expect((await project.run(log, 'ease')).parameters.split).toBe('random');
    const dealt = await project.run(log, 'ease', { includeSeen: true, split: 'random' });
    expect(warningsOf(dealt).join()).toMatch(/holds out no repeats/);
    const atOnce = await project.run(await logOf('at-once.csv', () => 1.7e9), 'trending');
    expect(warningsOf(atOnce).join()).toMatch(/no row is late enough/);
    await project.close();
  });

  it('gives a search its goal, by whichever call it is started', async () => {
    const project = await openProject();
    const run = await project.run(await project.load(ratingsFile), 'best', { models: ['als'] });
    expect(run.parameters.goal).toBe('ratings');
    await project.close();
  });

  it('compares two runs, and says why it cannot', async () => {
    const project = await openProject();
    const ratings = await project.load(ratingsFile);
    const [ease, popular] = [await project.run(ratings, 'ease'), await project.run(ratings, 'popular')];
    for (const metric of [undefined, 'recall']) {
      const { difference } = await project.compare(ease, popular, { metric });
      expect(difference.mean).toBeCloseTo(
        ease.result[metric ?? 'ndcg'] - popular.result[metric ?? 'ndcg'],
        5,
      );
      expect(difference.low).toBeLessThan(difference.high);
    }
    const other = await project.run(ratings, 'popular', { seed: 2 });
    await expectRefusal(() => project.compare(ease, other), /different rows/);
    await expectRefusal(() => project.compare(ease, ratings), /not one of this project's runs/);
    await expectRefusal(() => project.compare(ease, popular, { metrik: 'recall' }), /metrik/);
    await project.close();
  });

  it('names what is wrong with a call to a project, and goes on working', async () => {
    const project = await openProject();
    const graph = await project.load(write('edges.csv', 'source,target\na,b\nb,c\nc,a\nc,d\n'), {
      kind: 'graph',
    });
    const unclear = write('unclear.csv', 'user,item,rating,time\na,b,1,01/02/2024\nc,d,2,03/04/2024\n');
    for (const [call, message] of [
      [() => openProject(path.join(folder, 'none.weft')), /none\.weft/],
      [() => project.load(7), /`file` must be text/],
      [() => project.load(ratingsFile, { seperator: ',' }), /no option "seperator"/],
      [() => project.load(ratingsFile, null), /options must be an object/],
      [() => project.run(graph, 'cliques', {}, null), /options must be an object/],
      [() => project.save(path.join(folder, 'a.weft'), null), /options must be an object/],
      [() => openProject(ratingsFile, null), /options must be an object/],
      [() => project.load(ratingsFile, { signal: new AbortController() }), /`signal` must be an AbortSignal/],
      [() => project.run(graph, 'cliques', {}, { onProgress: 'yes' }), /`onProgress` must be a function/],
      [() => project.load(ratingsFile, { kind: 'table' }), /kind/],
      [() => project.load(unclear, { kind: 'ratings' }), /Set `dateOrder` to "dmy"/],
      [() => project.run(undefined, 'cliques'), /not one of this project's datasets/],
      [() => project.run(graph, 'alchemy'), /no analysis/],
      [() => project.run(graph, 'als'), /needs a ratings table/],
      [() => project.run(graph, 'cliques', { sise: 3 }), /no parameter "sise"/],
      [() => project.run(graph, 'cliques', {}, { backend: 'abacus' }), /backend/],
      [
        () => project.run(graph, 'match', { pattern: 'a:Red-b', label: 'colour' }, { backend: 'cpu' }),
        /no attribute "colour"/,
      ],
      [() => project.recommend(graph, 'a'), /not one of this project's runs/],
      [() => project.filter(graph, {}), /Give a filter/],
      [() => project.filter(graph, { minDegre: 2 }), /no option "minDegre"/],
      [() => project.sweep(graph, 'cliques', { vary: { sise: [3] } }), /no parameter "sise"/],
      [() => project.sweep(graph, 'cliques', { vary: { size: 3 } }), /`vary.size` must be a list or a range/],
      [() => project.sweep(graph, 'cliques', {}), /Choose a parameter to vary/],
      [() => project.export(path.join(folder, 'graph.doc')), /must be one of \.xlsx/],
      [() => project.ids(graph, 'users'), /has no users/],
      [() => project.matrix(graph), /openBackend/],
      [() => project.save(), /no file yet/],
      [() => project.save(ratingsFile), /ends in \.weft/],
    ])
      await expectRefusal(call, message);

    project.datasets[0].name = 'changed';
    expect(project.datasets[0].name).toBe('edges');
    expect((await project.run(graph, 'cliques', {}, { backend: 'cpu' })).result.counts).toMatchObject({
      3: '1',
    });
    const measures = await project.run(graph, 'measures', {}, { backend: 'cpu' });
    expect(project.ids(graph, 'vertices')).toEqual(['a', 'b', 'c', 'd']);
    expect((await project.vertexValues(measures))['Core number']).toEqual([2, 2, 2, 1]);
    await project.close();
    await expectRefusal(() => project.run(graph, 'cliques'), /closed/);
  });

  it('stops a run on a signal, and on an error in its callback', async () => {
    const project = await openProject();
    const ratings = await project.load(ratingsFile, { kind: 'ratings' });
    const train = (options) =>
      project.run(
        ratings,
        'als',
        { factors: 200, iterations: 1000, solver: 'exact' },
        { backend: 'cpu', ...options },
      );
    const controller = new AbortController();
    await expectRefusal(
      () => train({ signal: controller.signal, onProgress: () => controller.abort() }),
      /Cancelled/,
      'cancelled',
    );
    await expect(train({ onProgress: () => JSON.parse('{') })).rejects.toThrow(SyntaxError);
    expect(project.runs.map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
    await project.close();
  });

  it('refuses numbers that an array would change, and use of a closed backend', async () => {
    const backend = await openBackend({ backend: 'cpu' });
    expect(await backend.read(await backend.array('int64', [1, 2n ** 60n]))).toEqual(
      BigInt64Array.of(1n, 2n ** 60n),
    );
    for (const [dtype, value] of [
      ['int32', 2 ** 32 + 1],
      ['int32', 0.5],
      ['uint8', -1],
      ['int64', 2n ** 63n],
      ['float32', '1'],
    ])
      await expectRefusal(() => backend.array(dtype, [value]), /cannot hold/);
    await expectRefusal(() => backend.matrix({ columns: 2, offsets: [0, 1], indices: [2] }), /out of range/);
    const array = await backend.array('float32', [1]);
    const releasing = {
      table: array,
      width: 1,
      get result() {
        backend.release(array);
        return array;
      },
    };
    await expectRefusal(() => backend.columnSums(releasing), /from inside another operation/);
    backend.close();
    backend.close();
    await expectRefusal(() => backend.read(array), /closed/);
  });
});

it('adds names to a dataset whose model has already answered', async () => {
  const project = await openProject();
  const dataset = await project.load(
    write('plain.csv', 'user,item,rating\na,x,5\na,y,3\nb,x,4\nb,z,2\nc,y,4\nc,z,1\n'),
  );
  const run = await project.run(dataset, 'als', { factors: 2, iterations: 2 });
  const firstName = async () => (await project.recommend(run, 'a', 1)).items[0].name;
  expect(await firstName()).toBe('z');
  const films = write('films.csv', 'id,title,original\nx,Up,Oben\nz,Heat,Hitze\n');
  await expectRefusal(
    () => project.editAttributes(dataset, { sideTables: [{ file: films, key: 'title' }] }),
    /Which does it describe|No id/,
  );
  const named = await project.editAttributes(dataset, { sideTables: [{ file: films, key: 'id' }] });
  expect([named.nameAttributes, await firstName()]).toEqual([{ items: 'title' }, 'Heat']);
  await project.editAttributes(dataset, { namesFrom: ['original'] });
  expect(await firstName()).toBe('Hitze');
  await project.close();
});

it('never saves over an attribute that another program has added', async () => {
  const file = path.join(folder, 'described.weft');
  const first = await openProject();
  const dataset = await first.load(write('links.txt', 'a b\nb c\n'));
  await first.save(file);
  const second = await openProject(file);
  const add = (project, name) =>
    project.editAttributes(dataset, {
      sideTables: [{ file: write(`${name}.csv`, `id,${name}\na,7\nb,9\n`) }],
    });
  await add(first, 'age');
  await add(second, 'height');
  await first.save();
  await expect(second.save()).rejects.toThrow(/added "age" to links.*another name/);
  await second.save(path.join(folder, 'described-apart.weft'));
  const saved = await openProject(file);
  expect(saved.datasets[0].attributes).toMatchObject([{ name: 'age' }]);
  for (const project of [first, second, saved]) await project.close();
});

it('says why a finished model without factors is no start', async () => {
  const project = await openProject();
  const dataset = await project.load(write('few.csv', 'user,item,rating\na,x,5\na,y,3\nb,x,4\nb,z,2\n'));
  const { id } = await project.run(dataset, 'popular', { testFraction: 0 });
  await expectRefusal(() => project.run(dataset, 'als', { startFrom: id }), /has no factors/);
  await project.close();
});
