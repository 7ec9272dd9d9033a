import { diffProject, type ProjectDelta } from '../../../common/project/delta.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import type { Engine } from '../engine.ts';
import type { Project } from '../../project/project.ts';
import { Throttle } from '../../runs/throttle.ts';

/** A queue of short runs changes the project far more often than a window can draw it. */
export const WINDOW_UPDATE_MS = 100;

/** Keeps the window's copy of the records current. */
export class ProjectFeed {
  readonly #engine: Engine;
  readonly #send: (delta: ProjectDelta) => void;
  #sent: { project: Project; contents: ProjectContents } | undefined;

  constructor(engine: Engine, send: (delta: ProjectDelta) => void) {
    this.#engine = engine;
    this.#send = send;
    const throttle = new Throttle(WINDOW_UPDATE_MS);
    engine.onProjectChange(() => queueMicrotask(() => throttle.request(() => this.flush())));
  }

  /** Sends the whole project, to a window that has just loaded. */
  restart(): void {
    this.#sent = undefined;
    this.flush();
  }

  flush(): void {
    const { project } = this.#engine;
    const before = this.#sent?.project === project ? this.#sent.contents : undefined;
    if (before === project.contents) return;
    this.#sent = { project, contents: project.contents };
    this.#send(diffProject(before, project.contents));
  }
}
