import { ref, shallowRef, watch, type Ref, type ShallowRef } from 'vue';
import { toFailure, type Failure } from '../../electron/common/errors.ts';

export interface Query<Answer> {
  /** The last answer, kept while the next is on its way. */
  answer: ShallowRef<Answer | undefined>;
  failure: ShallowRef<Failure | undefined>;
  loading: Ref<boolean>;
}

/** Asks now, and again whenever the question's value changes. Overtaken questions are aborted and ignored. */
export function useQuery<Question, Answer>(
  question: () => Question,
  ask: (question: Question, signal: AbortSignal) => Promise<Answer>,
): Query<Answer> {
  const query: Query<Answer> = { answer: shallowRef(), failure: shallowRef(), loading: ref(false) };
  watch(
    () => JSON.stringify(question()),
    async (_now, _before, onCleanup) => {
      const controller = new AbortController();
      onCleanup(() => controller.abort());
      query.loading.value = true;
      const outcome = await ask(question(), controller.signal).then(
        (answer) => ({ answer, failure: undefined }),
        (error: unknown) => ({ answer: undefined, failure: toFailure(error) }),
      );
      if (controller.signal.aborted) return;
      query.answer.value = outcome.answer;
      query.failure.value = outcome.failure;
      query.loading.value = false;
    },
    { immediate: true },
  );
  return query;
}
