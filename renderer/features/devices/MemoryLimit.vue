<script setup lang="ts">
import { ref, watch } from 'vue';
import { parseBytes, spellBytes } from '../../../electron/common/memory/parse-bytes.ts';
import TextBox from '../../components/controls/TextBox.vue';
import { useSettings } from '../../stores/settings.ts';

const settings = useSettings();
const text = ref('');
const invalid = ref(false);

watch(
  () => settings.values.choice.memoryLimit,
  (bytes) => (text.value = bytes === undefined ? '' : spellBytes(bytes).replace(/(?=[A-Z])/, ' ')),
  { immediate: true },
);

async function apply(typed: string): Promise<void> {
  const memoryLimit = parseBytes(typed);
  // A bare number would be bytes, which nobody means here.
  invalid.value = typed.trim() !== '' && (memoryLimit === undefined || !/[a-z]/i.test(typed));
  if (!invalid.value) await settings.change({ choice: { ...settings.values.choice, memoryLimit } });
}
</script>

<template>
  <section class="card row loose" aria-label="Memory">
    <div class="grow">
      <h2>Memory limit</h2>
      <p class="muted">
        The most that a run may allocate on each GPU, or for its working arrays on the CPU. Data that does not
        fit is read from host memory as it is needed.
      </p>
      <p v-if="invalid" class="problem" role="alert">Give a size with its unit, such as 512 MB or 2 GB.</p>
    </div>
    <TextBox
      v-model="text"
      label="Memory limit"
      :width="140"
      placeholder="No limit"
      clearable
      :status="invalid ? 'error' : undefined"
      @change="apply"
    />
  </section>
</template>
