import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';

/** `lists` gives each row's [type, neighbour] pairs. Entry e has the value e + 0.5. */
export async function uploadLists(backend, scope, lists, typeCount = 1) {
  const edges = lists.flatMap((list) => list.toSorted(([a], [b]) => a - b));
  const offsets = [0];
  for (const list of lists) offsets.push(offsets.at(-1) + list.length);
  const [types, indices] = [0, 1].map((part) => Int32Array.from(edges, (edge) => edge[part]));
  const values = Float32Array.from(edges, (_, entry) => entry + 0.5);
  const matrix = await backend.uploadCsr({
    rows: lists.length,
    columns: lists.length,
    entries: edges.length,
    offsets: MappedArray.from('int64', BigInt64Array.from(offsets, BigInt)),
    indices: MappedArray.from('int32', indices),
    values: MappedArray.from('float32', values),
  });
  const device = {
    matrix: scope.own(matrix),
    types: scope.own(await uploadChunk(backend, 'int32', types)),
    typeCount,
  };
  return { device, offsets, types, indices, values };
}

export async function readNumbers(backend, array) {
  return Array.from(await backend.read(array), Number);
}

/** Each block as plain arrays, with `rows`: the graph's entries that each of its rows drew. */
export async function sampled(backend, fields) {
  const seeds = await uploadChunk(backend, 'int32', Int32Array.from(fields.seeds));
  let sample;
  try {
    sample = await backend.sample({ seed: 1, ...fields, seeds });
    const blocks = [];
    for (const { targets, matrix, nodes, entries, types } of sample.blocks) {
      const { offsets, indices, values, columns } = matrix;
      const block = { targets, columns };
      for (const [name, array] of Object.entries({ nodes, entries, types, offsets, indices, values }))
        block[name] = array && (await readNumbers(backend, array));
      block.rows = block.offsets.slice(1).map((end, row) => block.entries.slice(block.offsets[row], end));
      blocks.push(block);
    }
    return blocks;
  } finally {
    sample?.release();
    backend.release(seeds);
  }
}

/**
 * Pearson's statistic for equally likely outcomes, as a standard score (Wilson and Hilferty). Outcomes that never
 * came count too.
 */
export function unevenness(observed, outcomes) {
  const counts = new Map();
  for (const outcome of observed) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  if (counts.size > outcomes) return Infinity;
  const expected = observed.length / outcomes;
  let statistic = (outcomes - counts.size) * expected;
  for (const count of counts.values()) statistic += (count - expected) ** 2 / expected;
  const variance = 2 / (9 * (outcomes - 1));
  return (Math.cbrt(statistic / (outcomes - 1)) - (1 - variance)) / Math.sqrt(variance);
}
