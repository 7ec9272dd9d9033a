import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { ExportFormat, ExportOffer } from '../../../electron/common/export.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';

interface OfferGroup {
  title: string;
  subjectId: string | null;
  offers: ExportOffer[];
}

export const useExport = defineStore('export', () => {
  const shown = shallowRef(false);
  const groups = shallowRef<OfferGroup[]>([]);

  /** Lists what the subject offers, and then what the whole project does. */
  async function open(subject?: { id: string; name: string }): Promise<void> {
    const sources = [
      ...(subject ? [{ title: subject.name, subjectId: subject.id }] : []),
      { title: 'The whole project', subjectId: null },
    ];
    const found = await Promise.all(
      sources.map(async (source) => ({
        ...source,
        offers: await api.export.offers({ subjectId: source.subjectId }),
      })),
    );
    groups.value = found.filter(({ offers }) => offers.length > 0);
    shown.value = true;
  }

  async function write(
    { subjectId }: OfferGroup,
    { name }: ExportOffer,
    format: ExportFormat,
  ): Promise<void> {
    // The status bar has the progress and the cancel button.
    shown.value = false;
    const written = await api.export.write({ subjectId, name, format });
    if (written) notify(`Exported ${written.files.join(' and ')}`, written.notices);
  }

  return { shown, groups, open, write };
});
