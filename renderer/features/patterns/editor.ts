import { shallowReactive } from 'vue';
import type { Point } from '../../../electron/common/charts/graph-layout.ts';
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

const MOST_UNDO_STEPS = 200;

/** A sketch with its selection and its history, which the canvas, the toolbar and the text all work on. */
export class Editor {
  readonly #state = shallowReactive({
    sketch: blankSketch,
    selected: undefined as Part | undefined,
    past: [] as Sketch[],
    future: [] as Sketch[],
  });
  #gesture: unknown;

  constructor(text: string) {
    this.#state.sketch = withText(blankSketch, text);
  }

  get sketch(): Sketch {
    return this.#state.sketch;
  }

  get selected(): Part | undefined {
    return this.#state.selected;
  }

  select(part?: Part): void {
    this.#state.selected = part;
    this.#gesture = undefined;
  }

  /** Changes in a row that name the same `gesture`, such as the steps of a drag, are undone together. */
  apply(next: Sketch, gesture?: unknown): void {
    const state = this.#state;
    if (next === state.sketch) return;
    if (gesture === undefined || gesture !== this.#gesture)
      state.past = [...state.past.slice(1 - MOST_UNDO_STEPS), state.sketch];
    [state.sketch, state.future, this.#gesture] = [next, [], gesture];
  }

  type(text: string): void {
    this.apply(withText(this.sketch, text), 'typing');
    this.#state.selected = undefined;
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
    if (part) this.apply(remove(this.sketch, part));
  }

  canGo(towards: 'past' | 'future'): boolean {
    return this.#state[towards].length > 0;
  }

  /** Undoes a step, or redoes one. */
  go(towards: 'past' | 'future'): void {
    if (!this.canGo(towards)) return;
    const state = this.#state;
    const behind = towards === 'past' ? 'future' : 'past';
    this.select();
    state[behind] = [...state[behind], state.sketch];
    state.sketch = state[towards].at(-1)!;
    state[towards] = state[towards].slice(0, -1);
  }
}
