// Normal distributions in float64, given by their precision matrix as a list of rows.
import { dot } from './als.ts';

/** The posterior of x under `observations` of { y, target, precision }, from a prior with independent coordinates. */
export function posterior(priorMean, priorPrecisions, observations) {
  const lower = Array.from(priorPrecisions, (precision, i) => new Float64Array(i + 1).with(i, precision));
  const mean = Float64Array.from(priorMean, (value, i) => value * priorPrecisions[i]);
  for (const { y, target, precision } of observations) {
    lower.forEach((row, i) => {
      for (let j = 0; j <= i; j++) row[j] += precision * y[i] * y[j];
      mean[i] += precision * target * y[i];
    });
  }
  lower.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = row[j] - dot(row.subarray(0, j), lower[j]);
      row[j] = j < i ? rest / lower[j][j] : Math.sqrt(rest);
    }
    mean[i] = (mean[i] - dot(row.subarray(0, i), mean)) / row[i];
  });
  for (let i = mean.length - 1; i >= 0; i--) {
    mean[i] /= lower[i][i];
    for (let j = 0; j < i; j++) mean[j] -= lower[i][j] * mean[i];
  }
  /** Makes a draw a standard normal one. */
  const standardise = (x) => {
    const z = new Float64Array(mean.length);
    lower.forEach((row, i) => row.forEach((cell, j) => (z[j] += cell * (x[i] - mean[i]))));
    return z;
  };
  return { mean, standardise };
}

/** How far the draws' worst mean and worst covariance are from a standard normal's, in standard errors. */
export function distanceFromStandard(draws) {
  const root = Math.sqrt(draws.length);
  const columns = Array.from(draws[0], (_, i) => Float64Array.from(draws, (draw) => draw[i]));
  return Math.max(
    ...columns.flatMap((column, i) => [
      Math.abs(column.reduce((sum, value) => sum + value)) / root,
      Math.abs(dot(column, column) - draws.length) / root / Math.SQRT2,
      ...columns.slice(0, i).map((other) => Math.abs(dot(column, other)) / root),
    ]),
  );
}
