import { availableParallelism, totalmem } from 'node:os';
import type { DType } from '../../../common/arrays.ts';
import type { Resource } from '../../../common/backend/handles.ts';
import { Scope } from '../../../common/backend/scope.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { callAddon, nativeReleaser, withHostScope } from './addon.ts';
import { mappedCsr, MappedArray, type MappedCsr } from './mapped-array.ts';

/** The computer's memory, or its container's. */
export function hostCapacityBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** The threads that turn datasets into matrices, whichever backend then computes on them. */
export class Host {
  readonly threads: number;
  readonly #device: Resource;

  constructor(threads: number = availableParallelism()) {
    this.threads = threads;
    this.#device = callAddon<Resource>('openCpu', undefined, { threads });
  }

  call<Result>(name: string, fields: object): Result {
    return callAddon<Result>(name, this.#device, fields);
  }

  /** These two take over what the call made. */
  matrix(name: string, fields: object): MappedCsr {
    return mappedCsr(this.call(name, fields));
  }

  array<T extends DType>(name: string, fields: object): MappedArray<T> {
    return new MappedArray<T>(this.call(name, fields));
  }

  watch(cancel: CancelFlag | undefined): void {
    this.call('watchCancelFlag', { flag: cancel?.word });
  }

  close(): void {
    nativeReleaser.release(this.#device);
  }
}

/** For one piece of work outside a run, such as an import. */
export function withHost<T>(cancel: CancelFlag | undefined, body: (host: Host, scope: Scope) => T): T {
  const host = new Host();
  try {
    host.watch(cancel);
    return withHostScope((scope) => body(host, scope));
  } finally {
    host.close();
  }
}
