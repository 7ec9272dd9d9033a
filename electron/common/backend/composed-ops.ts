// The operations that are a few kernels in a row. They are written once, for every backend.
import { InputError } from '../errors.ts';
import type { Backend, Kernels } from './backend.ts';
import type { DeviceCsr, Floats } from './handles.ts';
import { sample } from './sample.ts';
import { withScope } from './scope.ts';
import { edgeScores } from './segment-ops.ts';

type ComposedOps = Omit<Backend, keyof Kernels | 'native'>;
type Scratch = (length: number) => Promise<Floats>;
type Fields<Name extends keyof ComposedOps> = Parameters<ComposedOps[Name]>[0];

function withScratch(kernels: Kernels, body: (scratch: Scratch) => Promise<void>): Promise<void> {
  return withScope(kernels, (scope) =>
    body(async (length) => scope.own(await kernels.allocate('float32', length))),
  );
}

/** `batch` sizes the scratch, which is allocated before any kernel could refuse a wrong one. */
function checkPerEntry(name: string, array: Floats, matrix: DeviceCsr, batch: number): void {
  const length = batch * matrix.entries;
  if (array.length !== length)
    throw new InputError(
      `\`${name}\` must have \`batch\` × entries = ${length} elements, not ${array.length}`,
    );
}

function segmentSoftmax(kernels: Kernels, fields: Fields<'segmentSoftmax'>): Promise<void> {
  const { matrix, batch = 1, values } = fields;
  return withScratch(kernels, async (scratch) => {
    checkPerEntry('values', values, matrix, batch);
    const [segmentValues, powers] = [await scratch(batch * matrix.rows), await scratch(values.length)];
    await kernels.segmentReduce({ matrix, batch, values, reduction: 'max', result: segmentValues });
    await kernels.segmentBroadcast({
      matrix,
      batch,
      values,
      segmentValues,
      combine: 'subtract',
      result: powers,
    });
    await kernels.elementwise({ operation: 'exp', left: powers, result: powers });
    await kernels.segmentReduce({ matrix, batch, values: powers, reduction: 'sum', result: segmentValues });
    await kernels.segmentBroadcast({ ...fields, values: powers, segmentValues, combine: 'divide' });
  });
}

function segmentSoftmaxGradient(kernels: Kernels, fields: Fields<'segmentSoftmaxGradient'>): Promise<void> {
  const { matrix, batch = 1, softmax, gradient, result, accumulate } = fields;
  return withScratch(kernels, async (scratch) => {
    checkPerEntry('softmax', softmax, matrix, batch);
    const [segmentValues, terms] = [await scratch(batch * matrix.rows), await scratch(softmax.length)];
    await kernels.elementwise({ operation: 'multiply', left: softmax, right: gradient, result: terms });
    await kernels.segmentReduce({ matrix, batch, values: terms, reduction: 'sum', result: segmentValues });
    await kernels.segmentBroadcast({
      matrix,
      batch,
      values: gradient,
      segmentValues,
      combine: 'subtract',
      result: terms,
    });
    await kernels.elementwise({ operation: 'multiply', left: softmax, right: terms, result, accumulate });
  });
}

function edgeScoreGradient(kernels: Kernels, fields: Fields<'edgeScoreGradient'>): Promise<void> {
  const {
    matrix,
    batch = 1,
    width,
    rowTable,
    columnTable,
    gradient,
    rowResult,
    columnResult,
    accumulate,
  } = fields;
  const sides = [
    { gather: kernels.pool, count: matrix.rows, own: rowTable, other: columnTable, result: rowResult },
    {
      gather: kernels.spread,
      count: matrix.columns,
      own: columnTable,
      other: rowTable,
      result: columnResult,
    },
  ];
  return withScratch(kernels, async (scratch) => {
    if (!edgeScores.includes(fields.score)) throw new InputError(`\`score\` cannot be "${fields.score}"`);
    for (const { gather, count, own, other, result } of sides) {
      if (!result) continue;
      const sum = { matrix, batch, width, weights: gradient, reduction: 'sum' } as const;
      if (fields.score === 'dot') {
        await gather({ ...sum, table: other, result, accumulate });
        continue;
      }
      checkPerEntry('gradient', gradient, matrix, batch);
      // Σ 2 g (own − other) = 2 (own Σ g − Σ g other)
      const [ones, totals] = [await scratch(other.length / width), await scratch(batch * count)];
      const gathered = await scratch(own.length);
      await kernels.elementwise({ operation: 'replace', left: ones, right: 1, result: ones });
      await gather({ ...sum, width: 1, table: ones, result: totals });
      await gather({ ...sum, table: other, result: gathered });
      const perRow = { operation: 'multiply', left: own, right: totals, per: 'row', width } as const;
      await kernels.elementwise({ ...perRow, scale: -1, result: gathered, accumulate: true });
      await kernels.elementwise({ operation: 'copy', left: gathered, scale: -2, result, accumulate });
    }
  });
}

/** `table`, with each row divided by the length of the matrix's. */
function divideByLengths(
  kernels: Kernels,
  matrix: DeviceCsr,
  table: Floats,
  width: number,
  result: Floats,
): Promise<void> {
  return withScope(kernels, async (scope) => {
    const { rows } = matrix;
    const counts = scope.own(await kernels.allocate('int32', rows));
    const lengths = scope.own(await kernels.allocate('float32', rows));
    const repeated = scope.own(await kernels.allocate('float32', table.length / width));
    await kernels.rowLengths({ matrix, result: counts });
    await kernels.convert({ source: counts, target: lengths });
    if (rows === 0) return;
    await kernels.elementwise({
      operation: 'replace',
      left: repeated,
      right: lengths,
      per: 'column',
      width: rows,
      result: repeated,
    });
    await kernels.elementwise({
      operation: 'divideOrZero',
      left: table,
      right: repeated,
      per: 'row',
      width,
      result,
    });
  });
}

function poolGradient(kernels: Kernels, fields: Fields<'poolGradient'>): Promise<void> {
  const { matrix, batch, width, reduction, weights, gradient, table, tableResult, weightResult, accumulate } =
    fields;
  const shared = { matrix, batch, width, accumulate };
  return withScratch(kernels, async (scratch) => {
    const picks = reduction === 'min' || reduction === 'max';
    if (picks && !fields.positions)
      throw new InputError(`The gradient of \`${reduction}\` needs \`positions\``);
    if (weightResult) {
      if (!table || reduction !== 'sum') throw new InputError('`weightResult` needs `table`, and a `sum`');
      await kernels.edgeScore({
        ...shared,
        rowTable: gradient,
        columnTable: table,
        score: 'dot',
        result: weightResult,
      });
    }
    if (!tableResult) return;
    const shares = reduction === 'mean' ? await scratch(gradient.length) : gradient;
    if (reduction === 'mean') await divideByLengths(kernels, matrix, gradient, width, shares);
    const winners = picks ? fields.positions : undefined;
    await kernels.spread({ ...shared, table: shares, weights, winners, result: tableResult });
  });
}

function jacobiStep(kernels: Kernels, fields: Fields<'jacobiStep'>): Promise<void> {
  const { matrix, width, x, rightSide, omega, result } = fields;
  return withScratch(kernels, async (scratch) => {
    if (matrix.rows !== matrix.columns) throw new InputError('A Jacobi step needs a square matrix');
    if (result === rightSide || result === fields.diagonal)
      throw new InputError('`result` must not be one of the inputs');
    const diagonal = fields.diagonal ?? (await scratch(matrix.rows));
    if (!fields.diagonal) await kernels.diagonal({ matrix, result: diagonal });
    await kernels.pool({ matrix, width, table: x, weights: matrix.values, reduction: 'sum', result });
    await kernels.elementwise({ operation: 'subtract', left: result, right: rightSide, result });
    await kernels.elementwise({
      operation: 'divideOrZero',
      left: result,
      right: diagonal,
      per: 'row',
      width,
      scale: -omega,
      result,
    });
    await kernels.elementwise({ operation: 'add', left: result, right: x, result });
  });
}

/** Completes a backend. The kernels must not depend on `this`. */
export function withComposedOps(kernels: Kernels & Pick<Backend, 'native'>): Backend {
  const multiplyDense: ComposedOps['multiplyDense'] = (fields) =>
    kernels.pool({ ...fields, weights: fields.matrix.values, reduction: 'sum' });
  return {
    ...kernels,
    segmentSoftmax: (fields) => segmentSoftmax(kernels, fields),
    segmentSoftmaxGradient: (fields) => segmentSoftmaxGradient(kernels, fields),
    edgeScoreGradient: (fields) => edgeScoreGradient(kernels, fields),
    poolGradient: (fields) => poolGradient(kernels, fields),
    jacobiStep: (fields) => jacobiStep(kernels, fields),
    slice: ({ matrix, nodes, starts, lengths }) => kernels.sliceByType({ matrix, nodes, starts, lengths }),
    sample: (fields) => sample(kernels, fields),
    multiplyDense,
    multiplyVector: ({ vector, ...fields }) => multiplyDense({ ...fields, table: vector, width: 1 }),
    rankOneUpdate: ({ matrix, values, scale, x, y }) =>
      kernels.edgeScore({
        matrix,
        width: 1,
        rowTable: x,
        columnTable: y,
        score: 'dot',
        scale,
        result: values,
        accumulate: true,
      }),
    async toDense({ matrix, result }) {
      await kernels.elementwise({ operation: 'replace', left: result, right: 0, result });
      await kernels.addToDense({
        matrix,
        weights: matrix.values,
        height: matrix.rows,
        width: matrix.columns,
        result,
      });
    },
  };
}
