<script setup lang="ts">
import { NButton } from 'naive-ui';
import { ref, watch } from 'vue';
import { toFailure } from '../../../electron/common/errors.ts';
import { LONGEST_NAME } from '../../../electron/common/project/state.ts';
import DialogBox from '../../components/controls/DialogBox.vue';
import TextBox from '../../components/controls/TextBox.vue';
import { api } from '../../rpc.ts';
import { useProjectFile } from './store.ts';

const file = useProjectFile();
const name = ref('');
const problem = ref('');

watch(
  () => file.renaming,
  (subject) => subject && (name.value = subject.name),
);
watch([name, () => file.renaming], () => (problem.value = ''));

async function rename(): Promise<void> {
  try {
    await api.project.rename({ id: file.renaming!.id, name: name.value });
    file.renaming = undefined;
  } catch (error) {
    problem.value = toFailure(error).message;
  }
}
</script>

<template>
  <DialogBox :show="!!file.renaming" title="Rename" :width="420" @update:show="file.renaming = undefined">
    <form class="stack" @submit.prevent="rename">
      <TextBox
        v-model="name"
        label="Name"
        :maxlength="LONGEST_NAME"
        :status="problem ? 'error' : undefined"
        @focus="($event.target as HTMLInputElement).select()"
      />
      <div class="row">
        <p class="grow problem" role="alert">{{ problem }}</p>
        <NButton @click="file.renaming = undefined">Cancel</NButton>
        <NButton type="primary" attr-type="submit">Rename</NButton>
      </div>
    </form>
  </DialogBox>
</template>
