import { AmbiguousInput, type ImportOptions, type ImportQuestion } from '../../../common/import/options.ts';

/** Thrown when a file turns out to differ from what was assumed, so that it is read again with these options. */
export class ReadAgain extends Error {
  readonly options: ImportOptions;

  constructor(options: ImportOptions) {
    super('The file has to be read again');
    this.options = options;
  }
}

/**
 * A habit of a file, such as its decimal mark, that some cells prove and others depend on. A cell that depends
 * on it is read by assumption until one proves it, and the user is asked only if none in the whole file does.
 */
export class Convention<Option extends 'decimal' | 'dateOrder'> {
  readonly #option: Option;
  #settled: ImportOptions[Option];
  readonly #assumed = new Set<ImportOptions[Option]>();
  #question: Omit<ImportQuestion, 'option'> | undefined;

  constructor(option: Option, given: ImportOptions[Option]) {
    this.#option = option;
    this.#settled = given;
  }

  get settled(): ImportOptions[Option] {
    return this.#settled;
  }

  /** The first proof stands. */
  prove(value: NonNullable<ImportOptions[Option]>): void {
    if (this.#settled) return;
    if ([...this.#assumed].some((assumed) => assumed !== value))
      throw new ReadAgain({ [this.#option]: value });
    this.#settled = value;
  }

  /** Without `ask`, the assumption is safe enough to stand if nothing speaks against it. */
  assume(
    value: NonNullable<ImportOptions[Option]>,
    ask?: () => Omit<ImportQuestion, 'option'>,
  ): NonNullable<ImportOptions[Option]> {
    if (this.#settled) return this.#settled;
    this.#assumed.add(value);
    this.#question ??= ask?.();
    return value;
  }

  /** Call this at the end of the file. */
  askIfOpen(): void {
    if (!this.#settled && this.#question)
      throw new AmbiguousInput({ ...this.#question, option: this.#option });
  }
}
