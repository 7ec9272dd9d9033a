import { computed, reactive, type WritableComputedRef, type Ref } from 'vue';
import { History } from '../history.ts';
import { useKept } from '../stores/kept.ts';
import { useUndo } from '../stores/undo.ts';

/** What the user has entered in a form. It outlives the form, and Undo steps back through it. Replace it whole. */
export function useDraft<Value>(
  key: string | (() => string),
  first: () => Value,
): WritableComputedRef<Value> {
  const { keep } = useKept();
  const history = computed(() => keep(typeof key === 'string' ? key : key(), () => new History(first())));
  const takeUndo = useUndo().offer(() => history.value);
  return computed({
    get: () => history.value.now,
    set(next) {
      history.value.set(next);
      takeUndo();
    },
  });
}

/** A draft's fields, each of which can be assigned to, as `v-model` does. */
export function draftFields<Value extends object>(draft: Ref<Value>): Value {
  const fields = (Object.keys(draft.value) as (keyof Value)[]).map((name) => [
    name,
    computed({
      get: () => draft.value[name],
      set: (next) => (draft.value = { ...draft.value, [name]: next }),
    }),
  ]);
  return reactive(Object.fromEntries(fields)) as Value;
}
