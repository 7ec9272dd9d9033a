import type { Session } from '../../../analyses/analysis.ts';
import type { SessionRequest } from '../../runs/workspace.ts';
import type { TaskContext } from './task.ts';

type Request = Omit<SessionRequest, 'choice'> & Partial<SessionRequest>;

/** Makes a task of a question about a dataset. It is answered on the processor unless the request chooses. */
export function inSession<Input, Output>(
  answer: (session: Session, input: Input) => Output | Promise<Output>,
): (input: Input & Request, context: TaskContext) => Promise<Output> {
  return (input, { workspace, monitor }) =>
    workspace.withSession({ choice: { backend: 'cpu' }, ...input }, monitor, async (session) =>
      answer(session, input),
    );
}
