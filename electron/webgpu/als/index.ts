// Reads the arguments as native/binding/als.cpp does.
import type { AlsOps } from '../../common/backend/als-ops.ts';
import type { SparseKernels } from '../../common/backend/sparse-ops.ts';
import { Call, ensure, refuse } from '../runtime/call.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { transpose } from '../sparse/transpose.ts';
import { anyOutside } from '../tensor/searches.ts';
import { gram } from './gram.ts';
import type { Model, Side } from './padded-table.ts';
import { predictionErrors } from './prediction-errors.ts';
import type { Problem } from './problem.ts';
import { solveRows } from './solve-rows.ts';
import { topItems } from './top-items.ts';

const MOST_FACTORS = 512;
const MOST_LIST_LENGTH = 1000;
const MOST_SOLVER_STEPS = 1000;
const MOST_LISTED = 2 ** 26;
const BOTH_OR_NEITHER = 'Both sides have biases, or neither does';

function readSide(side: Call, rows: number, factors: number, access: 'array' | 'output' = 'array'): Side {
  return {
    rows,
    factors: side[access]('factors', 'float32', rows * factors),
    biases: side.has('biases') ? side[access]('biases', 'float32', rows) : undefined,
  };
}

function readModel(call: Call): Model {
  const fields = call.nested('model');
  const factors = fields.index('factors', 0, MOST_FACTORS);
  const sideOf = (side: Call): Side => readSide(side, side.index('rows', 1), factors);
  const [users, items] = [sideOf(fields.nested('users')), sideOf(fields.nested('items'))];
  ensure(!users.biases === !items.biases, BOTH_OR_NEITHER);
  return { factors, mean: fields.number('mean'), users, items };
}

function readProblem(call: Call): Problem {
  const matrix = call.csr('matrix');
  const factors = call.index('factors', 0, MOST_FACTORS);
  const end = call.has('end') ? call.index('end', 0, matrix.rows) : matrix.rows;
  const problem: Problem = {
    matrix,
    begin: call.has('begin') ? call.index('begin', 0, end) : 0,
    end,
    factors,
    fixed: readSide(call.nested('fixed'), matrix.columns, factors),
    solved: readSide(call.nested('solved'), matrix.rows, factors, 'output'),
    gram: call.optionalArray('gram', 'float32', factors * factors),
    mean: call.number('mean'),
    ridgePerRow: call.number('ridgePerRow'),
    ridgePerEntry: call.number('ridgePerEntry'),
    ridgeExponent: call.has('ridgeExponent') ? call.number('ridgeExponent') : undefined,
    biasRidge: call.has('biasRidge') ? call.number('biasRidge') : undefined,
    solver: call.choice('solver', ['cg', 'exact']),
    cgSteps: call.index('cgSteps', 1, MOST_SOLVER_STEPS),
    allowFloat16: call.flag('allowFloat16'),
  };
  const { fixed, solved, ridgePerRow, ridgePerEntry, ridgeExponent = 1, biasRidge = 0 } = problem;
  ensure(matrix.values, 'The matrix needs values');
  ensure(!fixed.biases === !solved.biases, BOTH_OR_NEITHER);
  const shared = fixed.factors === solved.factors || (fixed.biases && fixed.biases === solved.biases);
  ensure(!shared, 'The two sides need arrays of their own');
  ensure(factors > 0 || fixed.biases, 'There is nothing to solve without factors or biases');
  ensure(!problem.gram || !fixed.biases, 'An implicit model has no biases');
  ensure(Math.min(ridgePerRow, ridgePerEntry, biasRidge) >= 0, 'A ridge cannot be negative');
  ensure(ridgeExponent >= 0 && ridgeExponent <= 1, "A ridge's exponent lies between 0 and 1");
  return problem;
}

export function alsOps(gpu: Gpu): AlsOps & Pick<SparseKernels, 'transpose'> {
  return {
    transpose: async (fields) =>
      gpu.handles.wrapCsr(await transpose(gpu, new Call(gpu, fields).csr('matrix'))),
    solveRows: async (fields) => solveRows(gpu, readProblem(new Call(gpu, fields))),
    async gram(fields) {
      const call = new Call(gpu, fields);
      const factors = call.index('factors', 1, MOST_FACTORS);
      const table = call.array('table', 'float32');
      ensure(table.length % factors === 0, "The table's length must be a multiple of its factors");
      await gram(gpu, table, factors, call.output('result', 'float32', factors * factors));
    },
    async predictionErrors(fields) {
      const call = new Call(gpu, fields);
      const matrix = call.csr('matrix');
      const model = readModel(call);
      const userMap = call.optionalArray('userMap', 'int32', matrix.rows);
      const itemMap = call.optionalArray('itemMap', 'int32', matrix.columns);
      if (userMap && (await anyOutside(gpu, userMap, -1, model.users.rows)))
        refuse('userMap', 'has an index out of range');
      if (itemMap && (await anyOutside(gpu, itemMap, -1, model.items.rows)))
        refuse('itemMap', 'has an index out of range');
      return predictionErrors(gpu, {
        matrix,
        model,
        userMap,
        itemMap,
        implicit: call.flag('implicit'),
        predictions: call.optionalOutput('predictions', 'float32', matrix.entries),
      });
    },
    async topItems(fields) {
      const call = new Call(gpu, fields);
      const model = readModel(call);
      const users = call.chunk('users', 'int32');
      ensure(
        users.every((user) => user >= 0 && user < model.users.rows),
        'A user is out of range',
      );
      const k = call.index('k', 1, MOST_LIST_LENGTH);
      const skip = call.has('skip') ? call.csr('skip') : undefined;
      ensure(!skip || skip.rows === model.users.rows, 'The items to skip need one row for each user');
      const allowed = call.optionalArray('allowed', 'uint8', model.items.rows);
      ensure(users.length * k <= MOST_LISTED, 'Ask for the lists of fewer users at a time');
      return topItems(gpu, { model, users, k, skip, allowed });
    },
  };
}
