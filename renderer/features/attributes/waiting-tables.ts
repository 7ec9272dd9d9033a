import { shallowRef, type ShallowRef } from 'vue';
import { useKept } from '../../stores/kept.ts';

/** The files that the dataset's Attributes tab is to add, in turn. */
export function useWaitingTables(datasetId: string): ShallowRef<string[]> {
  return useKept().keep(`waiting tables/${datasetId}`, () => shallowRef<string[]>([]));
}
