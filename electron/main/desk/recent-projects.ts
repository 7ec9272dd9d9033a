import { z } from 'zod';
import { readJsonFile, writeJsonFile } from '../../system/json-file.ts';

const MOST = 10;

/** The files last opened or saved, newest first. The list is a convenience, so its faults stop nothing. */
export class RecentProjects {
  readonly #store: string;

  constructor(store: string) {
    this.#store = store;
  }

  list(): string[] {
    return z.array(z.string()).safeParse(readJsonFile(this.#store)).data ?? [];
  }

  add(file: string): void {
    this.#write([file, ...this.list().filter((other) => other !== file)].slice(0, MOST));
  }

  remove(file: string): void {
    this.#write(this.list().filter((other) => other !== file));
  }

  #write(files: string[]): void {
    try {
      writeJsonFile(this.#store, files);
    } catch {
      // The old list stands.
    }
  }
}
