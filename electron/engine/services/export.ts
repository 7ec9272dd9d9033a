import { writeFile } from 'node:fs/promises';
import type { Service } from './service.ts';

export const exportService: Service<'export'> = ({ dialogs }) => ({
  async saveChart({ name, format, bytes }) {
    const file = await dialogs.save({
      title: 'Save chart',
      defaultPath: `${name.replace(/[\\/:*?"<>|]/g, '-')}.${format}`,
      filters: [{ name: format.toUpperCase(), extensions: [format] }],
    });
    if (file) await writeFile(file, bytes);
    return file ?? null;
  },
});
