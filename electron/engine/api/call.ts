// A call is declared once: the schema of its input, and what answers it where. Input and output are plain data.
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { explainIssue } from '../../common/plain-issues.ts';
import type { Monitor } from '../../common/progress.ts';
import { recordIdSchema } from '../../common/project/record-id.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { TaskContext } from '../runs/workspace.ts';
import type { Engine, LaneName } from './engine.ts';

export type InProject<Request> = Request & { project: ProjectSnapshot };
export type Work<Request, Made> = (request: InProject<Request>, context: TaskContext) => Made | Promise<Made>;

export interface CallContext<Request = never, Made = unknown> extends Monitor {
  engine: Engine;
  /** Does the call's own work in its lane, on a snapshot of the project, with the caller's progress and cancel. */
  work(request: Omit<Request, 'project'>): Promise<Made>;
}

interface Traits {
  /** Makes it a job: the window's status bar shows this title with its progress, and the user can cancel it. */
  readonly jobTitle?: string;
  /** Only the program that opened the engine may make it, and never the window's page. */
  readonly isHostOnly?: boolean;
}

export interface Call<Schema extends z.ZodType = z.ZodType, Output = unknown> extends Traits {
  readonly input: Schema;
  readonly worker?: { lane: LaneName; work: Work<never, unknown> };
  answer(input: z.output<Schema>, context: CallContext<object>): Output | Promise<Output>;
}

/** The functions that make these areas' calls. */
export type Methods<Areas, Options> = {
  [Area in keyof Areas]: {
    [Name in keyof Areas[Area]]: Areas[Area][Name] extends Call<infer Schema, infer Output>
      ? (input: z.input<Schema>, options?: Options) => Promise<Output>
      : never;
  };
};

class Declaration<Schema extends z.ZodType> {
  readonly #head: Traits & { input: Schema };

  constructor(input: Schema, traits: Traits) {
    this.#head = { input, ...traits };
  }

  /** Answered on the engine's thread, which keeps the records and never computes. */
  answer<Output>(
    answer: (input: z.output<Schema>, context: CallContext) => Output | Promise<Output>,
  ): Call<Schema, Output> {
    return { ...this.#head, answer };
  }

  /** Answered in a worker of the lane. */
  work<Output>(lane: LaneName, work: Work<z.output<Schema>, Output>): Call<Schema, Output> {
    return this.both(lane, work, (input, context) => context.work(input));
  }

  /** `answer` has `work` done in a worker, and then changes the records. */
  both<Made, Output, Request = z.output<Schema>>(
    lane: LaneName,
    work: Work<Request, Made>,
    answer: (
      input: z.output<Schema>,
      context: CallContext<NoInfer<Request>, Made>,
    ) => Output | Promise<Output>,
  ): Call<Schema, Output> {
    return { ...this.#head, worker: { lane, work }, answer: answer as Call<Schema, Output>['answer'] };
  }
}

/** Use `z.void()` for one without input. */
export function call<Schema extends z.ZodType>(input: Schema, traits: Traits = {}): Declaration<Schema> {
  return new Declaration(input, traits);
}

export function job<Schema extends z.ZodType>(jobTitle: string, input: Schema): Declaration<Schema> {
  return call(input, { jobTitle });
}

export function hostCall<Schema extends z.ZodType>(input: Schema): Declaration<Schema> {
  return call(input, { isHostOnly: true });
}

export const ofDataset = z.object({ datasetId: recordIdSchema });
export const ofRun = z.object({ runId: recordIdSchema });

interface Paths {
  read: string[];
  written: string[];
}
let pathsSeen: Paths | undefined;

function pathSchema(use: keyof Paths): z.ZodString {
  return z
    .string()
    .min(1)
    .refine((path) => {
      pathsSeen?.[use].push(path);
      return true;
    });
}

/** Every file that a call reads must have this schema: the window's gate refuses one that the user did not choose. */
export const chosenPath = pathSchema('read');
/** Every file that a call writes must have this one, which the gate always refuses. */
export const writtenPath = pathSchema('written');

export const outputSchema = z.object({
  /** Its ending chooses the format. */
  file: writtenPath,
  exact: z.boolean().optional(),
  byteOrderMark: z.boolean().optional(),
});

/** Checks a call's input, and lists the paths in it. */
export function parseInput(name: string, { input }: Call, given: unknown): Paths & { input: unknown } {
  const paths: Paths = (pathsSeen = { read: [], written: [] });
  try {
    const { data, error } = input.safeParse(given, { error: explainIssue });
    if (!error) return { input: data, ...paths };
    const problems = error.issues.map(({ path, message }) => `${path.join('.') || 'Its input'} ${message}.`);
    throw new InputError(`The request "${name}" is not valid. ${problems.join(' ')}`);
  } finally {
    pathsSeen = undefined;
  }
}
