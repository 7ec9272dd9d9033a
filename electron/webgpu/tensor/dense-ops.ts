import { unaryOperations, type DenseOps } from '../../common/backend/dense-ops.ts';
import { Call, ensure, refuse } from '../runtime/call.ts';
import type { View } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import adamSource from './adam.wgsl?raw';
import { batchOf, numberOr, outputOf } from './arguments.ts';
import { columnSums } from './column-sums.ts';
import blockSource from './copy-block.wgsl?raw';
import dropoutSource from './dropout.wgsl?raw';
import elementwiseSource from './elementwise.wgsl?raw';
import { operations, operationSource } from './operation.ts';
import { matrixProduct, type Operand } from './product.ts';
import randomSource from './random-word.wgsl?raw';
import { forEachIndex, ONE_LANE, perWindow, windowOf, type Floats } from './steps.ts';

const MOST_COUNT = 2 ** 53;

function rowsOf(table: Floats, name: string, width: number): number {
  if (table.length % width !== 0) refuse(name, 'must have a multiple of `width` elements');
  return table.length / width;
}

function fraction(call: Call, name: string): number {
  const value = call.number(name);
  if (value < 0 || Math.fround(value) >= 1) refuse(name, 'must be at least 0 and below 1');
  return value;
}

function product(gpu: Gpu, call: Call): Promise<void> {
  const [batch, rows, inner, columns] = [
    batchOf(call),
    call.index('rows'),
    call.index('inner'),
    call.index('columns'),
  ];
  const operand = (name: string, lines: number, termsAdjacent: boolean): Operand => ({
    array: call.array(name, 'float32', batch * lines * inner),
    lines,
    termsAdjacent,
  });
  const left = operand('left', rows, !call.flag('transposeLeft'));
  const right = operand('right', columns, call.flag('transposeRight'));
  const output = outputOf(call, batch * rows * columns, left.array, right.array);
  return matrixProduct(gpu, { batch, inner, left, right, ...output });
}

function elementwise(gpu: Gpu, call: Call): Promise<void> {
  const left = call.array('left', 'float32');
  const operation = operations.indexOf(call.choice('operation', operations));
  const scale = numberOr(call, 'scale', 1);
  const factor = call.optionalArray('factor', 'float32', left.length);
  const { result, accumulate } = outputOf(call, left.length);
  const binary = operation >= unaryOperations.length;
  const hasArray = binary && typeof call.get('right') !== 'number';
  const constant = binary && !hasArray ? call.number('right') : 0;
  // A value for each element is one for each row of width 1.
  const per = hasArray && call.has('per') ? call.choice('per', ['row', 'column']) : undefined;
  const width = per ? call.index('width', 1) : 1;
  const rows = rowsOf(left, 'left', width);
  const right = hasArray ? call.array('right', 'float32', per === 'column' ? width : rows) : undefined;
  return forEachIndex(gpu, { label: 'an elementwise operation', count: left.length }, (begin, end) => ({
    source: [ONE_LANE.source, operationSource, elementwiseSource],
    u32: { operation, width, per_column: +(per === 'column'), accumulate: +accumulate },
    f32: { constant, scale },
    read: {
      left: left.window(begin, end),
      right:
        per === 'column'
          ? windowOf(right, 'f32')
          : windowOf(right, 'f32', Math.floor(begin / width), Math.ceil(end / width)),
      factor: windowOf(factor, 'f32', begin, end),
    },
    write: { result: result.window(begin, end) },
  }));
}

interface Block {
  array: Floats;
  start: number;
  stride: number;
}

function copyBlock(gpu: Gpu, call: Call): Promise<void> {
  const [rows, width] = [call.integer('rows', 0, MOST_COUNT), call.integer('width', 0, MOST_COUNT)];
  function blockOf(name: 'source' | 'target'): Block {
    const place = call.nested(name);
    const array = name === 'source' ? place.array('array', 'float32') : place.output('array', 'float32');
    const start = place.integer('start', 0, array.length);
    // The rows of a target must not overlap.
    const stride = place.integer('stride', name === 'source' || rows <= 1 ? 0 : width, MOST_COUNT);
    if (rows > 0 && width > 0 && start + (rows - 1) * stride + width > array.length)
      refuse(name, 'runs past the end of its array');
    return { array, start, stride };
  }
  function span({ array, start, stride }: Block, begin: number, end: number): View {
    const [row, lastRow] = [Math.floor(begin / width), Math.floor((end - 1) / width)];
    const [column, lastColumn] =
      stride < width && row < lastRow ? [0, width - 1] : [begin % width, (end - 1) % width];
    return array.window(start + row * stride + column, start + lastRow * stride + lastColumn + 1);
  }

  const [source, target] = [blockOf('source'), blockOf('target')];
  ensure(source.array !== target.array, 'A block must be copied to another array');
  const most = Math.min(
    perWindow(gpu, 4),
    width * perWindow(gpu, 4 * Math.max(source.stride, target.stride)),
  );
  return forEachIndex(gpu, { label: 'copying a block', count: rows * width, most }, (begin, end) => ({
    source: [ONE_LANE.source, blockSource],
    u32: {
      width,
      source_start: source.start,
      source_stride: source.stride,
      start: target.start,
      stride: target.stride,
      accumulate: +call.flag('accumulate'),
    },
    read: { source: span(source, begin, end) },
    write: { result: span(target, begin, end) },
  }));
}

function dropout(gpu: Gpu, call: Call): Promise<void> {
  const source = call.array('source', 'float32');
  const [rate, seed] = [Math.fround(fraction(call, 'rate')), call.integer('seed', 0, 2 ** 32 - 1)];
  const { result, accumulate } = outputOf(call, source.length);
  return forEachIndex(gpu, { label: 'dropout', count: source.length }, (begin, end) => ({
    source: [ONE_LANE.source, randomSource, dropoutSource],
    u32: { seed, accumulate: +accumulate },
    f32: { rate, scale: 1 / (1 - rate) },
    read: { source: source.window(begin, end) },
    write: { result: result.window(begin, end) },
  }));
}

function adamStep(gpu: Gpu, call: Call): Promise<void> {
  const parameters = call.output('parameters', 'float32');
  const count = parameters.length;
  const [beta1, beta2] = [fraction(call, 'beta1'), fraction(call, 'beta2')];
  const step = call.integer('step', 1, MOST_COUNT);
  const gradient = call.array('gradient', 'float32', count);
  const [mean, meanSquare] = [
    call.output('mean', 'float32', count),
    call.output('meanSquare', 'float32', count),
  ];
  const f32 = {
    gradient_scale: numberOr(call, 'gradientScale', 1),
    weight_decay: numberOr(call, 'weightDecay', 0),
    mean_share: 1 - beta1,
    square_share: 1 - beta2,
    // With the corrections for the means' start at 0.
    rate: call.number('rate') / (1 - beta1 ** step),
    square_scale: 1 / (1 - beta2 ** step),
    epsilon: call.number('epsilon'),
  };
  return forEachIndex(gpu, { label: 'an Adam step', count, cost: 20 }, (begin, end) => ({
    source: adamSource,
    f32,
    read: { gradient: gradient.window(begin, end) },
    write: {
      parameters: parameters.window(begin, end),
      mean: mean.window(begin, end),
      mean_square: meanSquare.window(begin, end),
    },
  }));
}

export function denseOps(gpu: Gpu): DenseOps {
  return {
    matrixProduct: (fields) => product(gpu, new Call(gpu, fields)),
    elementwise: (fields) => elementwise(gpu, new Call(gpu, fields)),
    columnSums(fields) {
      const call = new Call(gpu, fields);
      const [table, width] = [call.array('table', 'float32'), call.index('width', 1)];
      rowsOf(table, 'table', width);
      return columnSums(gpu, table, width, call.flag('squares'), outputOf(call, width, table));
    },
    copyBlock: (fields) => copyBlock(gpu, new Call(gpu, fields)),
    dropout: (fields) => dropout(gpu, new Call(gpu, fields)),
    adamStep: (fields) => adamStep(gpu, new Call(gpu, fields)),
  };
}
