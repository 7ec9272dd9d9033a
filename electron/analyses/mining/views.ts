import type { HostArray, HostCsr } from '../../common/arrays.ts';
import type { Dataset, StringTable } from '../../common/dataset.ts';
import type { Direction } from './pattern/constraints.ts';

/** An attribute read as labels. A number is labelled with its shortest decimal form. */
export interface Labels {
  /** −1 where there is none. */
  codes: HostArray<'int32'>;
  texts: StringTable;
}

/** A numbering of the vertices by label, then by degree. Those without a label come first. */
export interface VertexOrder {
  /** Each number's vertex, as its code. */
  codes: HostArray<'int32'>;
  /** Each code's number. */
  numbers: HostArray<'int32'>;
  /** By number. */
  degrees: HostArray<'int32'>;
  /** The label with code L has the numbers from `labelStarts[L + 1]` up to `labelStarts[L + 2]`. */
  labelStarts: HostArray<'int64'>;
}

/** A kind of neighbour: those joined by an edge with this direction and, if given, this label's code. */
export interface Relation {
  direction: Direction;
  label?: number;
}

export interface RelationChoice {
  /** The names of the attributes that hold the labels. */
  label?: string;
  edgeLabel?: string;
  relations: Relation[];
}

/** Rows taken from a dataset's, each with a label's code or −1. */
export type PickedRows<Codes> = Record<'from' | 'to' | 'labels', Codes>;

export interface GraphViews {
  /** Keeps what `pick` gives, until another key is asked for. */
  pickedRows(key: string, pick: () => PickedRows<Int32Array>): PickedRows<HostArray<'int32'>>;
  /** The undirected graph without self-loops or repeats, each edge in both of its rows. */
  simpleGraph(dataset: Dataset): HostCsr;
  labels(dataset: Dataset, owner: 'vertices' | 'rows', attribute: string): Labels;
  vertexOrder(dataset: Dataset, label: string | undefined): VertexOrder;
  /** Row `r × vertices + v` lists the neighbours of v in relation r, all by their numbers in `vertexOrder`. */
  relationRows(dataset: Dataset, choice: RelationChoice): HostCsr;
}
