import { shallowRef } from 'vue';
import type { Point } from '../../../electron/common/charts/graph-layout.ts';
import { History, type Towards, type Undoable } from '../../history.ts';
import {
  addVertex,
  blankSketch,
  connect,
  isFull,
  remove,
  withText,
  type Part,
  type Sketch,
} from './sketch.ts';

/** A sketch with its selection and its history, which the canvas, the toolbar and the text all work on. */
export class Editor implements Undoable {
  readonly #history: History<Sketch>;
  readonly #selected = shallowRef<Part>();
  #gesture: unknown;

  constructor(text: string) {
    this.#history = new History(withText(blankSketch, text));
  }

  get sketch(): Sketch {
    return this.#history.now;
  }

  get selected(): Part | undefined {
    return this.#selected.value;
  }

  select(part?: Part): void {
    this.#selected.value = part;
    this.#gesture = undefined;
  }

  /** Changes in a row that name the same `gesture`, such as the steps of a drag, are undone together. */
  apply(next: Sketch, gesture?: unknown): void {
    if (next === this.sketch) return;
    this.#history.set(next, gesture !== undefined && gesture === this.#gesture);
    this.#gesture = gesture;
  }

  type(text: string): void {
    this.apply(withText(this.sketch, text), 'typing');
    this.#selected.value = undefined;
  }

  /** Starts again from this text, with a fresh layout. */
  load(text: string): void {
    this.apply(withText(blankSketch, text));
    this.select();
  }

  /** Joins it to the vertex `from`, if that is given. */
  addVertex(point?: Point, from?: number): void {
    if (isFull(this.sketch)) return;
    const at = this.sketch.points.length;
    const grown = addVertex(this.sketch, point);
    this.apply(from === undefined ? grown : connect(grown, from, at).sketch);
    this.select({ kind: 'vertex', at });
  }

  connect(from: number, to: number): void {
    const { sketch, edge } = connect(this.sketch, from, to);
    this.apply(sketch);
    this.select({ kind: 'edge', at: edge });
  }

  removeSelected(): void {
    const part = this.selected;
    this.select();
    if (part) this.apply({ ...remove(this.sketch, part), deletedFrom: this.sketch.pattern });
  }

  canGo(towards: Towards): boolean {
    return this.#history.canGo(towards);
  }

  go(towards: Towards): void {
    if (this.canGo(towards)) this.select();
    this.#history.go(towards);
  }
}
