export interface Edit {
  /** As it reads after "Undo": `Delete "ALS 1"`. */
  label: string;
  /** Edits with the same key, one after another, are undone as one. */
  key?: string;
  apply(): void;
  revert(): void;
}

export class UndoHistory {
  readonly #done: Edit[] = [];
  #undone: Edit[] = [];

  get undoLabel(): string | null {
    return this.#done.at(-1)?.label ?? null;
  }

  get redoLabel(): string | null {
    return this.#undone.at(-1)?.label ?? null;
  }

  perform(edit: Edit): void {
    const last = this.#done.at(-1);
    if (edit.key !== undefined && last?.key === edit.key && this.#undone.length === 0)
      last.apply = edit.apply;
    else this.#done.push(edit);
    this.#undone = [];
    edit.apply();
  }

  undo(): void {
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
