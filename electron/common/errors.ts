import { z } from 'zod';

/** The addon's errors carry the same codes: see native/core/errors.h. */
const errorCodeSchema = z.enum(['input', 'cancelled', 'out-of-memory', 'storage', 'device', 'internal']);
export type ErrorCode = z.infer<typeof errorCodeSchema>;

/** An error as it crosses a thread, a process or a project file. */
export const failureSchema = z.object({ code: errorCodeSchema, message: z.string() });
export type Failure = z.infer<typeof failureSchema>;

/** Errors cross threads and processes as data, because a cloned Error loses its code. */
export type Outcome<T = unknown> = { value: T } | { failure: Failure };

/** An error whose message is written for the user. */
export class WeftError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** The user's data or options are at fault, and the message names the cause. */
export class InputError extends WeftError {
  constructor(message: string) {
    super('input', message);
  }
}

export class CancelledError extends WeftError {
  constructor() {
    super('cancelled', 'Cancelled');
  }
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { code: 'internal', message: String(error) };
  const code = errorCodeSchema.safeParse('code' in error ? error.code : undefined);
  return { code: code.data ?? 'internal', message: error.message };
}
