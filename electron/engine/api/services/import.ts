import type { Service } from './service.ts';

const dataExtensions =
  'csv tsv txt dat data inter edges edgelist el gz zip parquet jsonl ndjson json xlsx mtx graphml gexf gml net paj lg graph xml';

export const importService: Service<'import'> = ({ engine, dialogs }) => ({
  choose: (purpose) =>
    dialogs.open({
      title: purpose === 'data' ? 'Open data' : 'Choose a table of names and attributes',
      multiple: true,
      // Formats are told by content, so any name will do.
      filters: [
        { name: 'All files', extensions: ['*'] },
        { name: 'Tables and graphs', extensions: dataExtensions.split(' ') },
      ],
    }),
  arrange: (files, monitor) => engine.perform('queries', 'import.arrange', { files }, monitor),
  preview: (request, monitor) => engine.perform('queries', 'import.preview', request, monitor),
  previewSide: (input) => engine.perform('queries', 'import.previewSide', input),
  async file(request, monitor) {
    const { project } = engine;
    const outcome = await engine.perform(
      'files',
      'import.file',
      { ...request, workingFolder: project.folder },
      monitor,
    );
    return 'record' in outcome ? { record: project.addDataset(outcome.record) } : outcome;
  },
});
