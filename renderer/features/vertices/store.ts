import { defineStore } from 'pinia';
import { shallowReactive, watch } from 'vue';
import type { VertexQuery } from '../../../electron/common/graphs/vertex-table.ts';
import { useProject } from '../../stores/project.ts';

export interface TableState extends Omit<VertexQuery, 'columns'> {
  /** The columns that the user showed or hid. The others are as the table chooses, so a new run's appear. */
  shown: Record<string, boolean>;
}

/** Each table's sort, filters and columns, by its dataset or run, so that a look elsewhere loses none of them. */
export const useVertexTables = defineStore('vertex tables', () => {
  const project = useProject();
  const states = shallowReactive(new Map<string, TableState>());
  watch(
    () => project.generation,
    () => states.clear(),
  );
  return { states };
});
