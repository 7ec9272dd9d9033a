import { countEach } from '../../analyses/graph/vertices/tally.ts';
import { rowLengths, type HostCsr } from '../../common/arrays.ts';
import type { DeviceArray } from '../../common/backend/handles.ts';
import { Scope } from '../../common/backend/scope.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import type { Dataset, Domain } from '../../common/dataset.ts';
import type { DatasetProfile, DegreeProfile } from '../../common/datasets/profile.ts';
import { nounsOf } from '../../common/datasets/words.ts';
import { withHost } from '../devices/native/host.ts';
import { MappedArray } from '../devices/native/mapped-array.ts';
import { groupRows, pairsOf, simpleGraph } from '../devices/native/pair-list.ts';
import { activityOf } from './activity.ts';
import { valueHistogram } from './histogram.ts';
import { lastRows } from './last-rows.ts';
import { keepMarked } from './pieces.ts';
import { rangeOf } from './value-bins.ts';

function degreeProfile(domain: Domain, degrees: Int32Array, total: number): DegreeProfile {
  const counts = countEach(degrees);
  const most = counts.length - 1;
  const ranked = (rank: number): number => {
    let passed = 0;
    return Math.max(
      0,
      counts.findIndex((count) => (passed += count) > rank),
    );
  };
  // Bin 0 is for degree 0, and bin b for the degrees of b bits.
  const bitsOf = (degree: number): number => 32 - Math.clz32(degree);
  const bins = Array.from({ length: bitsOf(most) + 1 }, (_, bits) => {
    const [from, to] = [Math.floor(2 ** (bits - 1)), 2 ** bits - 1];
    return { from, to, count: counts.subarray(from, to + 1).reduce((sum, count) => sum + count, 0) };
  });
  const median = (ranked(Math.floor((degrees.length - 1) / 2)) + ranked(Math.floor(degrees.length / 2))) / 2;
  return {
    domain,
    least: ranked(0),
    median,
    mean: total / (degrees.length || 1),
    most,
    bins: bins.slice(bitsOf(ranked(0))),
  };
}

/** The last value of each pair, as it was given. */
function lastValues(
  dataset: Dataset,
  matrix: HostCsr,
  scope: Scope,
  cancel: CancelFlag,
): Dataset['givenValue'] {
  const { record, givenValue } = dataset;
  if (!record.hasExactValue) return matrix.values;
  if (matrix.entries === record.rows) return givenValue;
  const values = scope.own(MappedArray.allocate('float64', matrix.entries));
  let start = 0;
  for (const chunk of keepMarked(givenValue!, lastRows(dataset, cancel))) {
    values.write(start, Float64Array.from(chunk));
    start += chunk.length;
  }
  return values;
}

export function profileDataset(dataset: Dataset, cancel: CancelFlag): DatasetProfile {
  const isGraph = dataset.record.kind === 'graph';
  const pairs = pairsOf(dataset);
  return withHost(cancel, (host, scope) => {
    const matrix = isGraph ? simpleGraph(host, pairs).adjacency : groupRows(host, pairs, 'last');
    const { rows, columns, entries } = scope.own(matrix);
    const degrees = [degreeProfile(isGraph ? 'vertices' : 'users', rowLengths(matrix), entries)];
    if (!isGraph) {
      const { rowCounts, columnCounts } = host.call<Record<string, DeviceArray<'int32'>>>('profileRatings', {
        matrix,
      });
      scope.own(rowCounts!);
      degrees.push(degreeProfile('items', scope.own(new MappedArray(columnCounts!)).read(), entries));
    }
    const values =
      isGraph || nounsOf(dataset.record).isLog
        ? dataset.givenValue
        : lastValues(dataset, matrix, scope, cancel);
    const range = dataset.time && rangeOf(dataset.time, cancel);
    const times = range && range.least <= range.most ? { first: range.least, last: range.most } : undefined;
    return {
      density: entries && entries / (rows * (isGraph ? rows - 1 : columns)),
      degrees,
      values: values && valueHistogram(values, cancel),
      times,
      activity:
        times && !isGraph ? activityOf(dataset.time!, times, !!dataset.record.plainTimes, cancel) : undefined,
    };
  });
}
