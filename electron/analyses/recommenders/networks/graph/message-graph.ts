import type { Tape, Tensor } from '../autograd/tape.ts';
import type { WeightShape } from '../autograd/weights.ts';
import type { Ratings } from '../views.ts';
import type { Hop } from './hop.ts';

export interface StepRequest {
  /** Those whose vectors the step needs. They may repeat. */
  users: Int32Array;
  items: Int32Array;
  layers: number;
  /** No layer reads these, in either direction. */
  leftOut?: Ratings;
}

/** What one step reads. Each of its tables begins with the same `users` rows of users and `items` rows of items. */
export interface Neighbourhood {
  /** One for each layer, from the first. */
  hops: Hop[];
  /** The node in each row of the first layer's input. Absent when that is all of them, in order. */
  nodes?: Int32Array;
  users: number;
  items: number;
  /** The places of the request's users among those users, and of its items among those items. */
  userRows: Int32Array;
  itemRows: Int32Array;
}

export type GraphLayer = (tape: Tape, hop: Hop, input: Tensor) => Promise<Tensor>;

/** The users and then the items, joined by their ratings. */
export interface MessageGraph {
  /** Each node's edges. */
  readonly degrees: Int32Array;
  around(tape: Tape, request: StepRequest): Promise<Neighbourhood>;
  /** Applies a layer to every node with all its edges. It is for predicting, and has no gradient. */
  everyNode(tape: Tape, input: Tensor, layer: GraphLayer): Promise<Tensor>;
}

/** A node with nothing to train on keeps an embedding of zeros, as a new one has. */
export function embeddingShape({ degrees }: MessageGraph, width: number, spread: number): WeightShape {
  return { rows: degrees.length, width, spread, isBlank: (node) => degrees[node] === 0 };
}
