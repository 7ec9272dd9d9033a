import { computed, ref, shallowRef, watch, type Ref } from 'vue';
import type { Coordinate } from '../../../electron/analyses/experiments/charts.ts';
import type { RunRecord } from '../../../electron/common/run.ts';

interface RunFilter {
  /** By coordinate, the stretches that pass. */
  filter: Ref<Record<string, number[][]>>;
  /** Goes up when the chart must forget what was dragged out on it. */
  resets: Ref<number>;
  isFiltered: Readonly<Ref<boolean>>;
  passing: Readonly<Ref<RunRecord[]>>;
  brush(event: unknown): void;
  clear(): void;
}

/** The filter that dragging along the axes of parallel coordinates makes. It is cleared when the axes change. */
export function useRunFilter(runs: Ref<RunRecord[]>, coordinates: Ref<Coordinate[]>): RunFilter {
  const filter = shallowRef<Record<string, number[][]>>({});
  const resets = ref(0);
  const isFiltered = computed(() => Object.values(filter.value).some(({ length }) => length > 0));
  const passing = computed(() =>
    runs.value.filter((run) =>
      coordinates.value.every(({ id, place }) => {
        const stretches = filter.value[id];
        return (
          !stretches?.length || stretches.some(([from, to]) => place(run)! >= from! && place(run)! <= to!)
        );
      }),
    ),
  );

  function brush(event: unknown): void {
    const { parallelAxisId, intervals } = event as { parallelAxisId: string; intervals: number[][] };
    filter.value = { ...filter.value, [parallelAxisId]: intervals };
  }

  function clear(): void {
    filter.value = {};
    resets.value++;
  }
  watch(() => JSON.stringify(coordinates.value), clear);

  return { filter, resets, isFiltered, passing, brush, clear };
}
