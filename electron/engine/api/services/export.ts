import { writeFile } from 'node:fs/promises';
import { formatTitles, type ExportFormat } from '../../../common/rpc/export.ts';
import { idsFileOf } from '../../export/factors.ts';
import { listOffers } from '../../export/offers.ts';
import { replaceFile } from '../../project/file/replace-file.ts';
import { SettingsStore } from '../settings-store.ts';
import { chooseOutput, fileNameFor, mayReplace } from './choose-output.ts';
import type { Service } from './service.ts';

export const exportService: Service<'export'> = ({ engine, dialogs, userDataFolder }) => {
  const choose = (title: string, name: string, format: ExportFormat): Promise<string | undefined> =>
    chooseOutput(dialogs, {
      title,
      defaultPath: fileNameFor(name, format),
      filters: [{ name: formatTitles[format], extensions: [format] }],
    });

  return {
    async saveChart({ name, format, bytes }) {
      const file = await choose('Save chart', name, format);
      if (file) await replaceFile(file, (partial) => writeFile(partial, bytes));
      return file ?? null;
    },

    offers: ({ subjectId }) => listOffers(engine.project.snapshot(), subjectId),

    async write(choice, monitor) {
      const { contents, name, file: saved } = engine.project;
      // "Untitled" makes a poor heading for a report.
      const projectName = saved ? name : (contents.datasets[0]?.name ?? name);
      const subject = [...contents.datasets, ...contents.runs].find(({ id }) => id === choice.subjectId);
      const file = await choose('Export', `${subject?.name ?? projectName} ${choice.name}`, choice.format);
      if (!file || (choice.format === 'npy' && !(await mayReplace(dialogs, idsFileOf(file)))))
        return { files: [], notices: [] };
      const request = {
        ...choice,
        file,
        project: engine.project.snapshot(),
        projectName,
        byteOrderMark: true,
        choice: new SettingsStore(userDataFolder).localChoice(),
      };
      const { files, notices } = await engine.perform('files', 'export.write', request, monitor);
      return { files, notices };
    },
  };
};
