import { binaryOperations, unaryOperations } from '../../common/backend/dense-ops.ts';
import applySource from './operation.wgsl?raw';

export const operations = [...unaryOperations, ...binaryOperations] as const;

/** Defines `apply(x, y)`. `params.operation` is a position in `operations`, so that one shader serves them all. */
export const operationSource =
  operations.map((name, at) => `const op_${name} = ${at}u;\n`).join('') + applySource;
