import type { Resource } from './handles.ts';

interface Releaser {
  release(resource: Resource): void;
}

/** Releases what it was given, all at once. */
export class Scope {
  readonly #releaser: Releaser;
  readonly #owned: Resource[] = [];

  constructor(releaser: Releaser) {
    this.#releaser = releaser;
  }

  own<T extends Resource>(resource: T): T {
    this.#owned.push(resource);
    return resource;
  }

  release(): void {
    for (const resource of this.#owned.splice(0).reverse()) this.#releaser.release(resource);
  }
}

export async function withScope<T>(releaser: Releaser, body: (scope: Scope) => Promise<T>): Promise<T> {
  const scope = new Scope(releaser);
  try {
    return await body(scope);
  } finally {
    scope.release();
  }
}
