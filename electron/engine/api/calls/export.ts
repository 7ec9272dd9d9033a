import { z } from 'zod';
import { backendChoiceSchema } from '../../../common/backend/device.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { exportFormatOf } from '../../../common/export.ts';
import { bestCandidates, candidatesOf } from '../../export/choose.ts';
import { writeExport } from '../../export/offers.ts';
import { call, outputSchema } from '../call.ts';

/** A dataset or a run, or null for the project as a whole. Without it, the latest results come first. */
const subject = z.object({ subjectId: recordIdSchema.nullish() });

export const exportCalls = {
  offers: call(subject).answer(({ subjectId }, { engine }) =>
    candidatesOf(engine.project.snapshot(), subjectId),
  ),

  /** Without a name, writes the first thing that has the format. If none or several fit, returns them as `rivals`. */
  write: call(
    subject.extend({
      ...outputSchema.shape,
      name: z.string().optional(),
      choice: backendChoiceSchema.optional(),
    }),
  ).both('files', writeExport, async (input, { engine: { project }, work }) => {
    const format = exportFormatOf(input.file);
    const rivals = bestCandidates(candidatesOf(project.snapshot(), input.subjectId), input.name, format);
    if (rivals.length !== 1) return { rivals };
    const { subjectId, name, from } = rivals[0]!;
    // "Untitled" makes a poor heading for a report.
    const projectName = project.file ? project.name : (project.contents.datasets[0]?.name ?? project.name);
    return { name, from, ...(await work({ ...input, subjectId, name, format, projectName })) };
  }),
};
