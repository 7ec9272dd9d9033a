export interface Edit {
  /** As it reads after "Undo": `Delete "ALS 1"`. */
  label: string;
  /** Edits with the same key, in quick succession, are undone as one. */
  key?: string;
  apply(): void;
  revert(): void;
}

/** A pause in typing that is longer than this begins a new step. */
const PAUSE_MS = 1500;

export class UndoHistory {
  readonly #done: Edit[] = [];
  #undone: Edit[] = [];
  #stepEndsAt = -Infinity;

  get undoLabel(): string | null {
    return this.#done.at(-1)?.label ?? null;
  }

  get redoLabel(): string | null {
    return this.#undone.at(-1)?.label ?? null;
  }

  perform(edit: Edit): void {
    const last = this.#done.at(-1);
    if (edit.key !== undefined && last?.key === edit.key && performance.now() < this.#stepEndsAt)
      last.apply = edit.apply;
    else this.#done.push(edit);
    this.#undone = [];
    this.#stepEndsAt = performance.now() + PAUSE_MS;
    edit.apply();
  }

  /** The next edit will be undone on its own, whatever its key. */
  endStep(): void {
    this.#stepEndsAt = -Infinity;
  }

  undo(): void {
    this.endStep();
    const edit = this.#done.pop();
    if (!edit) return;
    this.#undone.push(edit);
    edit.revert();
  }

  redo(): void {
    const edit = this.#undone.pop();
    if (!edit) return;
    this.#done.push(edit);
    edit.apply();
  }
}
