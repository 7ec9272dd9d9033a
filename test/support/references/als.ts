// Plain float64 versions of the factor-model operations. A matrix is a list of rows of [column, value].
import { MappedArray } from '../../../electron/engine/devices/native/mapped-array.ts';

export function hostCsr(rows, columns) {
  let total = 0;
  const entries = rows.flat();
  return {
    columns,
    offsets: MappedArray.from(
      'int64',
      BigInt64Array.from([0, ...rows.map((row) => (total += row.length))], BigInt),
    ),
    indices: MappedArray.from(
      'int32',
      Int32Array.from(entries, ([column]) => column),
    ),
    values: MappedArray.from(
      'float32',
      Float32Array.from(entries, ([, value]) => value),
    ),
  };
}

/** Rows of the given lengths, each with distinct ascending columns. */
export function randomRows(random, lengths, columns, valueOf) {
  return lengths.map((length) => {
    const row = [];
    for (let column = 0; row.length < length; column++) {
      if (random() * (columns - column) < length - row.length) row.push([column, Math.fround(valueOf())]);
    }
    return row;
  });
}

export function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

export function rowOf(table, factors, row) {
  return table.subarray(row * factors, (row + 1) * factors);
}

export function gramOf(table, factors) {
  const gram = new Float64Array(factors * factors);
  for (let start = 0; start < table.length; start += factors) {
    for (let i = 0; i < factors; i++) {
      for (let j = 0; j < factors; j++) gram[i * factors + j] += table[start + i] * table[start + j];
    }
  }
  return gram;
}

/** One row's normal equations, as `multiply(v)` and the right-hand side. */
export function normalEquations(
  row,
  { factors, table, biases, gram, mean, ridgePerRow, ridgePerEntry, ridgeExponent = 1, biasRidge },
) {
  const size = factors + (biases ? 1 : 0);
  const terms = row.map(([column, value]) => ({
    y: Float64Array.from([...rowOf(table, factors, column), ...(biases ? [1] : [])]),
    weight: gram ? value : 1,
    target: gram ? 1 + value : value - mean - (biases?.[column] ?? 0),
  }));
  const combine = (sum, scaleOf) => {
    for (const term of terms) {
      const scale = scaleOf(term);
      for (let at = 0; at < size; at++) sum[at] += scale * term.y[at];
    }
    return sum;
  };
  const ridge = ridgePerRow + ridgePerEntry * row.length ** ridgeExponent;
  const ridgeAt = (at) => (at === factors ? (biasRidge ?? ridge) : ridge);
  const multiply = (v) =>
    combine(
      v.map((value, at) => ridgeAt(at) * value + (gram ? dot(rowOf(gram, factors, at), v) : 0)),
      ({ y, weight }) => weight * dot(y, v),
    );
  return { multiply, rightSide: combine(new Float64Array(size), ({ target }) => target) };
}

/** With enough steps, this is the exact solution. */
export function conjugateGradient({ multiply, rightSide }, start, steps) {
  let x = Float64Array.from(start);
  let residual = multiply(x).map((value, at) => rightSide[at] - value);
  let direction = residual;
  for (let step = 0; step < steps && dot(residual, residual) > 1e-24 * dot(rightSide, rightSide); step++) {
    const product = multiply(direction);
    const norm = dot(residual, residual);
    const stride = norm / dot(direction, product);
    x = x.map((value, at) => value + stride * direction[at]);
    residual = residual.map((value, at) => value - stride * product[at]);
    const carry = dot(residual, residual) / norm;
    direction = direction.map((value, at) => residual[at] + carry * value);
  }
  return x;
}

export function relativeError(found, expected) {
  const difference = Float64Array.from(expected, (value, at) => found[at] - value);
  return Math.sqrt(dot(difference, difference) / (dot(expected, expected) || 1));
}
