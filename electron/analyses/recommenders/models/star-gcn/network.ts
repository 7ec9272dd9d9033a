import type { Aggregator } from '../../networks/parameters.ts';
import { activate, addProduct, dropout, linear, type Layer } from '../../networks/autograd/dense.ts';
import type { Tape, Tensor } from '../../networks/autograd/tape.ts';
import {
  glorotSpread,
  layerShapes,
  type Weights,
  type WeightShapes,
} from '../../networks/autograd/weights.ts';
import { profileWidth, type Hop } from '../../networks/graph/hop.ts';
import { convolve } from './aggregate.ts';

export interface Architecture {
  aggregator: Aggregator;
  blocks: number;
  embedding: number;
  hidden: number;
  output: number;
  factors: number;
  dropout: number;
  hiddenDropout: number;
}

/** Every weight but the embeddings. Users and items share them, but for the last step to a rating. */
export function blockShapes(architecture: Architecture, levels: number): WeightShapes {
  const { aggregator, blocks, embedding, hidden, output, factors } = architecture;
  const shapes: WeightShapes = {};
  for (let block = 0; block < blocks; block++) {
    const layers: Record<string, [number, number]> = {
      ...(aggregator === 'attention' && { query: [embedding, levels * embedding] }),
      output: [hidden, output],
      user: [output, factors],
      item: [output, factors],
      inner: [output, embedding],
      decoder: [embedding, embedding],
    };
    const spread = glorotSpread(levels * embedding, hidden);
    shapes[`block-${block + 1}-transforms`] = { rows: levels * embedding, width: hidden, spread };
    shapes[`block-${block + 1}-profile`] = { rows: profileWidth(levels), width: hidden, spread };
    for (const [name, sizes] of Object.entries(layers))
      Object.assign(shapes, layerShapes(`block-${block + 1}-${name}`, ...sizes));
  }
  return shapes;
}

/** One encoder and decoder. A node's own input is no part of its code, so a new node needs only its edges. */
interface Block {
  encode(tape: Tape, hop: Hop, input: Tensor): Promise<Tensor>;
  /** From a code back to an embedding, which is the next block's input. */
  decode(tape: Tape, codes: Tensor): Promise<Tensor>;
  /** A standardised rating is the inner product of a user's vector and an item's. */
  vectors(tape: Tape, side: 'user' | 'item', codes: Tensor): Promise<Tensor>;
}

export function blocksOf({ blocks, aggregator, ...rates }: Architecture, weights: Weights): Block[] {
  return Array.from({ length: blocks }, (_, index): Block => {
    const table = (name: string): Tensor => weights[`block-${index + 1}-${name}`]!;
    const layer = (name: string): Layer => ({
      weights: table(`${name}-weights`),
      bias: table(`${name}-bias`),
    });
    const query = aggregator === 'attention' ? layer('query') : undefined;
    const convolution = { aggregator, transforms: table('transforms'), query };
    return {
      async encode(tape, hop, input) {
        const sums = await convolve(tape, hop, await dropout(tape, input, rates.dropout), convolution);
        await addProduct(tape, sums, await hop.profiles(), table('profile'));
        const hidden = await dropout(tape, await activate(tape, sums), rates.hiddenDropout);
        return activate(tape, await linear(tape, hidden, layer('output')));
      },
      async decode(tape, codes) {
        const inner = await activate(tape, await linear(tape, codes, layer('inner')));
        return linear(tape, inner, layer('decoder'));
      },
      vectors: (tape, side, codes) => linear(tape, codes, layer(side)),
    };
  });
}
