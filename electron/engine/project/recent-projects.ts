import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';

const MOST = 10;

/** The files last opened or saved, newest first. The list is a convenience, so its faults stop nothing. */
export class RecentProjects {
  readonly #store: string;

  constructor(store: string) {
    this.#store = store;
  }

  list(): string[] {
    try {
      return z.array(z.string()).parse(JSON.parse(readFileSync(this.#store, 'utf8')));
    } catch {
      return [];
    }
  }

  add(file: string): void {
    this.#write([file, ...this.list().filter((other) => other !== file)].slice(0, MOST));
  }

  remove(file: string): void {
    this.#write(this.list().filter((other) => other !== file));
  }

  #write(files: string[]): void {
    try {
      mkdirSync(path.dirname(this.#store), { recursive: true });
      writeFileSync(`${this.#store}.new`, JSON.stringify(files));
      renameSync(`${this.#store}.new`, this.#store);
    } catch {
      // The old list stands.
    }
  }
}
