import { defineStore } from 'pinia';
import { reactive } from 'vue';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';

export interface Sorting {
  column: string;
  descending: boolean;
}

/** How the user has arranged one comparison. It outlives the screen, so a look at a run loses nothing. */
export interface Arrangement {
  metric?: string;
  /** The runs to colour, once the user has chosen. Until then the leaders are. */
  ticked?: string[];
  /** The two runs that are set against each other. */
  pair?: [string, string];
  runOrder?: Sorting;
  settingOrder?: Sorting;
}

/** A comparison is of a sweep, by its id, or of all a dataset's runs of an analysis, by its name. */
export function scopeOf({ sweep, analysis }: RunRecord): string {
  return sweep?.id ?? analysis;
}

export const useComparison = defineStore('comparison', () => {
  /** By dataset. */
  const scopes = reactive(new Map<string, string>());

  function show(datasetId: string, scope: string): void {
    scopes.set(datasetId, scope);
    useNavigation().show({ kind: 'dataset', id: datasetId, tab: 'compare' });
  }

  function arrangementOf(datasetId: string, scope: string): Arrangement {
    return useKept().keep(`comparison/${datasetId}/${scope}`, () => reactive({}));
  }

  return { scopes, show, arrangementOf };
});
