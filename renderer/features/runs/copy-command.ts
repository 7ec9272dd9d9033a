import { runCommand } from '../../../electron/analyses/run-command.ts';
import { PROJECT_EXTENSION } from '../../../electron/common/project/manifest.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';

export async function copyCommand(run: RunRecord): Promise<void> {
  const { file, name } = await api.project.state();
  const path = file ?? `${name}${PROJECT_EXTENSION}`;
  await navigator.clipboard.writeText(runCommand(run, useProject(), path));
  notify(
    file
      ? 'Copied the command. It reads the project as last saved.'
      : `Copied the command. Save the project as ${path} to run it.`,
  );
}
