import type { DatasetKind } from '../../../common/dataset.ts';
import { asQuestion, type ImportOptions, type SideTable } from '../../../common/import/options.ts';
import type { ImportOutcome, PreviewOutcome } from '../../../common/import/preview.ts';
import { arrangeFiles } from '../../import/arrange-files.ts';
import { importFile, type ImportRequest } from '../../import/import-file.ts';
import { previewFile, previewSideTable } from '../../import/preview.ts';
import type { Tasks } from './task.ts';

export const importTasks = {
  file: (request: ImportRequest, { monitor }): Promise<ImportOutcome> =>
    importFile(request, monitor).then((record) => ({ record }), asQuestion),
  arrange: ({ files }: { files: string[] }, { monitor }) => arrangeFiles(files, monitor),
  preview: (
    { file, options }: { file: string; options: ImportOptions },
    { monitor },
  ): Promise<PreviewOutcome> => previewFile(file, options, monitor).catch(asQuestion),
  previewSide: ({ side, kind }: { side: SideTable; kind: DatasetKind }, { monitor }) =>
    previewSideTable(side, kind, monitor),
} satisfies Tasks;
