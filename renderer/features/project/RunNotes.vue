<script setup lang="ts">
import { NInput } from 'naive-ui';
import { ref, watch } from 'vue';
import { LONGEST_NOTE } from '../../../electron/common/project/state.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { api } from '../../rpc.ts';

const { run } = defineProps<{ run: RunRecord }>();
const draft = ref('');
/** While any is unanswered, the record lags behind the typing. */
let changesSent = 0;

watch(
  () => [run.id, run.note],
  () => changesSent === 0 && (draft.value = run.note),
  { immediate: true },
);

async function change(note: string): Promise<void> {
  draft.value = note;
  changesSent++;
  await api.project.setNote({ id: run.id, note }).finally(() => changesSent--);
}
</script>

<template>
  <section class="stack tight readable narrow" data-project-undo>
    <NInput
      type="textarea"
      placeholder="What were you trying, and what did you learn?"
      :value="draft"
      :maxlength="LONGEST_NOTE"
      :autosize="{ minRows: 8 }"
      :input-props="{ 'aria-label': 'Note' }"
      @update:value="change"
    />
    <p class="muted">The note is saved with the project, and appears in its report.</p>
  </section>
</template>
