import { EVERY_EDGE, type TypedLists } from '../../../common/backend/sampling-ops.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import { MOST_EDGE_TYPES, type Exploration } from '../../../common/graphs/exploration.ts';
import { pickCodes } from '../../../common/table-batches.ts';
import type { Session } from '../../analysis.ts';
import { orderBy } from '../vertices/order.ts';

/** Some of one vertex's edges. `ways` are the bits of views.ts. */
export interface DrawnList {
  neighbours: Int32Array;
  types: Int32Array;
  ways: Float32Array;
  /** How many it has of the types that are followed. */
  available: number;
}

export interface TypedGraph {
  /** By type. Null for edges without a label. */
  typeNames: (string | null)[];
  draw(vertices: number[], fanOut: number): Promise<DrawnList[]>;
}

function typeNamesOf(
  { dataset, views }: Session,
  { edgeLabel, edgeTypes }: Exploration,
): [(string | null)[], boolean[]] {
  if (edgeLabel === undefined) {
    if (edgeTypes)
      throw new InputError('To follow some types of edge, choose the attribute that holds them.');
    return [[null], [true]];
  }
  const { texts } = views.labels(dataset, 'rows', edgeLabel);
  if (texts.length > MOST_EDGE_TYPES) {
    throw new InputError(
      `"${edgeLabel}" has ${formatCount(texts.length)} values, and edges can have ${formatCount(MOST_EDGE_TYPES)} types at most.`,
    );
  }
  const names = [null, ...texts.slice()];
  const followed = names.map(() => edgeTypes === undefined);
  for (const name of edgeTypes ?? []) {
    const code = texts.codeOf(name);
    if (code < 0) throw new InputError(`No edge has the ${edgeLabel} "${name}".`);
    followed[code + 1] = true;
  }
  return [names, followed];
}

/** Of each type, the `fanOut` edges that weigh most. */
function heaviestOf(list: DrawnList, weights: Float64Array, fanOut: number): DrawnList {
  const taken: number[] = [];
  const kept = orderBy(weights, 'descending').filter((at) => {
    const type = list.types[at]!;
    return (taken[type] = (taken[type] ?? 0) + 1) <= fanOut;
  });
  return {
    neighbours: pickCodes(list.neighbours, kept),
    types: pickCodes(list.types, kept),
    ways: Float32Array.from(kept, (at) => list.ways[at]!),
    available: list.available,
  };
}

/** The session's graph as an exploration sees it. It stays on the device for the next one. */
export async function typedGraph(session: Session, exploration: Exploration): Promise<TypedGraph> {
  const { backend, dataset, views } = session;
  const { direction, edgeLabel, heaviest, seed } = exploration;
  if (direction !== 'both' && dataset.record.directed === false)
    throw new InputError(`The edges of ${dataset.record.name} have no direction to follow.`);
  const [typeNames, followed] = typeNamesOf(session, exploration);
  const typeCount = typeNames.length;
  const lists = await session.resident(
    'typed lists',
    [direction, edgeLabel, heaviest],
    async (scope): Promise<TypedLists> => {
      const { matrix, types } = views.typedLists(dataset, exploration);
      return {
        matrix: scope.own(await backend.uploadCsr(matrix)),
        types: scope.own(await backend.upload(types)),
        typeCount,
      };
    },
  );

  const draw: TypedGraph['draw'] = (vertices, fanOut) =>
    withScope(backend, async (scope) => {
      const ranges = {
        ...lists,
        nodes: scope.own(await uploadChunk(backend, 'int32', Int32Array.from(vertices))),
        starts: scope.own(await backend.allocate('int64', vertices.length * typeCount)),
        lengths: scope.own(await backend.allocate('int32', vertices.length * typeCount)),
      };
      await backend.sliceByType(ranges);
      const most = fanOut === Infinity || heaviest ? EVERY_EDGE : fanOut;
      const fanOuts = Int32Array.from(followed, (isFollowed) => (isFollowed ? most : 0));
      const drawn = await backend.drawEdges({ ...ranges, fanOuts, seed });
      for (const array of Object.values(drawn)) if (array) scope.own(array);

      const lengths = await backend.read(ranges.lengths);
      const offsets = Array.from(await backend.read(drawn.offsets), Number);
      const [neighbours, types] = [await backend.read(drawn.neighbours), await backend.read(drawn.types)];
      const ways = await backend.read(drawn.values!);
      const whole = vertices.map((_, at) => ({
        neighbours: neighbours.subarray(offsets[at], offsets[at + 1]),
        types: types.subarray(offsets[at], offsets[at + 1]),
        ways: ways.subarray(offsets[at], offsets[at + 1]),
        available: followed.reduce(
          (sum, counts, type) => sum + (counts ? lengths[at * typeCount + type]! : 0),
          0,
        ),
      }));
      if (!heaviest || fanOut === Infinity) return whole;
      const { matrix, weights } = views.typedLists(dataset, exploration);
      const entries = await backend.read(drawn.entries);
      return whole.map((list, at) => {
        const [first, end] = Array.from(matrix.offsets.read(vertices[at], 2), Number) as [number, number];
        const own = weights!.read(first, end - first);
        const places = entries.subarray(offsets[at], offsets[at + 1]);
        return heaviestOf(
          list,
          Float64Array.from(places, (entry) => own[Number(entry) - first]!),
          fanOut,
        );
      });
    });
  return { typeNames, draw };
}
