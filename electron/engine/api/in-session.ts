import { backendChoiceSchema } from '../../common/backend/device.ts';
import type { Session } from '../../analyses/analysis.ts';
import type { SessionRequest, TaskContext } from '../runs/workspace.ts';

/** The CPU by default: it answers one question sooner than a GPU starts, and leaves the card to the runs. */
export const quickChoice = backendChoiceSchema.default({ backend: 'cpu' });

type Request = Omit<SessionRequest, 'choice'> & Partial<SessionRequest>;

/** Makes a call's work of a question about a dataset. It is answered on the processor unless the request chooses. */
export function inSession<Input, Output>(
  answer: (session: Session, input: Input) => Output | Promise<Output>,
): (input: Input & Request, context: TaskContext) => Promise<Output> {
  return (input, { workspace, monitor }) =>
    workspace.withSession({ choice: { backend: 'cpu' }, ...input }, monitor, async (session) =>
      answer(session, input),
    );
}
