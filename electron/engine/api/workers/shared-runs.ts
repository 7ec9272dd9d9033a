// Every task carries the project's records, and copying a thousand runs to a worker takes longer than most tasks do.
// A record never changes in place, so one that the worker has been sent already goes as its id.
import type { Outcome } from '../../../common/errors.ts';
import type { RunRecord } from '../../../common/run.ts';

type WithRuns<Run> = { project?: { runs?: Run[] } } | undefined;

/** Each side of a worker's port keeps one, and the two always hold the same. */
export class SharedRuns {
  #known = new Map<string, RunRecord>();

  shorten(input: unknown): unknown {
    return this.#swap(input, (run) => (this.#known.get(run.id) === run ? run.id : run));
  }

  restore(input: unknown): unknown {
    return this.#swap(input, (run) => run);
  }

  /** The runs of a project that the worker has just opened need not be sent back to it. */
  learn(outcome: Outcome): void {
    const { contents } = (('value' in outcome && outcome.value) || {}) as {
      contents?: { runs?: RunRecord[] };
    };
    for (const run of contents?.runs ?? []) this.#known.set(run.id, run);
  }

  #swap(input: unknown, form: (run: RunRecord) => RunRecord | string): unknown {
    const project = (input as WithRuns<RunRecord | string>)?.project;
    if (!project?.runs) return input;
    const whole = project.runs.map((run) => (typeof run === 'string' ? this.#known.get(run)! : run));
    const runs = whole.map(form);
    this.#known = new Map(whole.map((run) => [run.id, run]));
    return { ...(input as object), project: { ...project, runs } };
  }
}
