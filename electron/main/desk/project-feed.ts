import { diffProject, type ProjectDelta } from '../../common/project/delta.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { Throttle } from '../../engine/runs/throttle.ts';
import type { Api } from '../../engine/api/api.ts';

/** A queue of short runs changes the project far more often than a window can draw it. */
export const WINDOW_UPDATE_MS = 100;

/** Keeps the window's copy of the records current. */
export class ProjectFeed {
  readonly #api: Api;
  readonly #send: (delta: ProjectDelta) => void;
  #sent: { key: string; contents: ProjectContents } | undefined;

  constructor(api: Api, send: (delta: ProjectDelta) => void) {
    this.#api = api;
    this.#send = send;
    const throttle = new Throttle(WINDOW_UPDATE_MS);
    api.onChange(() => queueMicrotask(() => throttle.request(() => this.flush())));
  }

  /** Sends the whole project, to a window that has just loaded. */
  restart(): void {
    this.#sent = undefined;
    this.flush();
  }

  flush(): void {
    const [{ key }, contents] = [this.#api.state, this.#api.records];
    const before = this.#sent?.key === key ? this.#sent.contents : undefined;
    if (before === contents) return;
    this.#sent = { key, contents };
    this.#send(diffProject(before, contents));
  }
}
