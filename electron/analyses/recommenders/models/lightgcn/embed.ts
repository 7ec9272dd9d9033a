import type { FactorModel, FactorSide } from '../../../../common/backend/als-ops.ts';
import { addToRows, sliceRows } from '../../networks/autograd/rows.ts';
import { pool } from '../../networks/autograd/sparse.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import type { MessageGraph } from '../../networks/graph/message-graph.ts';

export interface Embedded {
  model: FactorModel;
  /** What each item passes to its users, before the edge's weight. A user's vector is these and their own embedding. */
  messages(): Promise<Tensor>;
}

/** The mean of the layers, for every node. The result lasts as long as the tape. */
export async function embed(
  tape: Tape,
  graph: MessageGraph,
  users: number,
  layers: number,
  { values, rows, width }: Tensor,
): Promise<Embedded> {
  const share = { values: await tape.scratch(values.length), rows, width };
  await tape.scaled(values, 1 / (layers + 1), { result: share.values });
  let [sent, sum]: Tensor[] = [share, share];
  for (let layer = 0; layer < layers; layer++) {
    sent = sum!;
    const pooled = await graph.everyNode(tape, sent, (part, hop, input) =>
      pool(part, hop.matrix, input, hop.weights),
    );
    sum = await addToRows(tape, pooled, 0, share);
  }
  const side = async (first: number, count: number): Promise<FactorSide> => ({
    rows: count,
    factors: (await sliceRows(tape, sum!, first, count)).values,
  });
  return {
    model: { factors: width, mean: 0, users: await side(0, users), items: await side(users, rows - users) },
    messages: () => sliceRows(tape, sent!, users, rows - users),
  };
}
