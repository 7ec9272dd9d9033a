import { asQuestion, type ImportOptions, type SideTable } from '../../common/import/options.ts';
import type { ImportOutcome, PreviewOutcome } from '../../common/import/preview.ts';
import { importFile, type ImportRequest } from '../import/import-file.ts';
import { previewFile, sideTableColumns } from '../import/preview.ts';
import type { Tasks } from './task.ts';

export const importTasks = {
  file: (request: ImportRequest, { monitor }): Promise<ImportOutcome> =>
    importFile(request, monitor).then((record) => ({ record }), asQuestion),
  preview: (
    { file, options }: { file: string; options: ImportOptions },
    { monitor },
  ): Promise<PreviewOutcome> => previewFile(file, options, monitor).catch(asQuestion),
  sideColumns: (side: SideTable, { monitor }) => sideTableColumns(side, monitor),
} satisfies Tasks;
