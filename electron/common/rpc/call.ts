import { z } from 'zod';
import { InputError, type Failure } from '../errors.ts';

/** One thing that the window may ask of the engine. */
export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  readonly input: Input;
  /** Makes it a job: the status bar shows this title with its progress, and the user can cancel it. */
  readonly jobTitle?: string;
  /** Never set: it only carries the type. */
  readonly output?: Output;
}

export type Calls = Record<string, Call>;
export type OutputOf<C extends Call> = C extends Call<z.ZodType, infer Output> ? Output : never;

interface CallBuilder<Input extends z.ZodType> {
  returns<Output = void>(): Call<Input, NoInfer<Output>>;
}

/** `call(z.object({ … })).returns<Page>()`. Use `z.void()` for one without input. */
export function call<Input extends z.ZodType>(input: Input): CallBuilder<Input> {
  return { returns: () => ({ input }) };
}

/** A call that may take long. It is answered with an id at once, and its progress and outcome follow as events. */
export function job<Input extends z.ZodType>(jobTitle: string, input: Input): CallBuilder<Input> {
  return { returns: () => ({ input, jobTitle }) };
}

/** Errors cross threads and processes as data, because a cloned Error loses its code. */
export type Outcome<T = unknown> = { value: T } | { failure: Failure };

let pathsSeen: string[] | undefined;

/** Every path in a call's input must have this schema: the gate refuses one that the user did not choose. */
export const chosenPath = z
  .string()
  .min(1)
  .refine((path) => {
    pathsSeen?.push(path);
    return true;
  });

/** Checks a call's input, and lists the paths in it. */
export function parseInput(
  name: string,
  { input }: Call,
  given: unknown,
): { input: unknown; paths: string[] } {
  const paths: string[] = (pathsSeen = []);
  try {
    const parsed = input.safeParse(given);
    if (parsed.success) return { input: parsed.data, paths };
    throw new InputError(`The request "${name}" is not valid. ${z.prettifyError(parsed.error)}`);
  } finally {
    pathsSeen = undefined;
  }
}
