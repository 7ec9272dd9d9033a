import { computed, ref, type ComputedRef, type Ref } from 'vue';
import { useKept } from '../stores/kept.ts';

export interface AnalysisDraft {
  /** The analysis whose tab is open. */
  chosen: Ref<string>;
  /** What that tab's draft is kept under. */
  draftKey: ComputedRef<string>;
  /** Has the form open on this tab the next time. */
  noteEdit(): void;
  /** For a draft that has become a run: the next one starts from the defaults. */
  forget(): void;
}

/** A form with a tab, and a draft, for each analysis. Unless one is `asked` for, it opens where it was left. */
export function useAnalysisDraft(form: string, asked: string | undefined, usual: string): AnalysisDraft {
  const kept = useKept();
  const left = kept.keep(`${form}/tab`, () => ref<string>());
  const chosen = ref(asked ?? left.value ?? usual);
  const draftKey = computed(() => `${form}/${chosen.value}`);
  return {
    chosen,
    draftKey,
    noteEdit: () => void (left.value = chosen.value),
    forget() {
      kept.forget(draftKey.value);
      left.value = undefined;
    },
  };
}
