import { CancelledError } from './errors.ts';

/** One shared word that any thread can set, and that native loops poll. */
export class CancelFlag {
  /** Post this to another thread, and wrap it in a CancelFlag there. */
  readonly word: Int32Array;

  constructor(word: Int32Array = new Int32Array(new SharedArrayBuffer(4))) {
    this.word = word;
  }

  get cancelled(): boolean {
    return Atomics.load(this.word, 0) !== 0;
  }

  cancel(): void {
    Atomics.store(this.word, 0, 1);
  }

  /** For work that answers a stop by finishing early. It can be stopped again meanwhile. */
  clear(): void {
    Atomics.store(this.word, 0, 0);
  }

  throwIfCancelled(): void {
    if (this.cancelled) throw new CancelledError();
  }
}
