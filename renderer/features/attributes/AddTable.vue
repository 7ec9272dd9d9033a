<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { shallowRef } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { ImportQuestion, SideTable } from '../../../electron/common/import/options.ts';
import type { ImportReport } from '../../../electron/common/import/report.ts';
import TaskProgress from '../../components/TaskProgress.vue';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import OpenQuestion from '../import/OpenQuestion.vue';
import SideTableRow from '../import/SideTableRow.vue';

const { dataset, file } = defineProps<{ dataset: DatasetRecord; file: string }>();
const emit = defineEmits<{ finish: [report?: ImportReport] }>();

const side = shallowRef<SideTable>({ file });
const question = shallowRef<ImportQuestion>();
const job = useJob();

function change(changes: Partial<SideTable>): void {
  side.value = { ...side.value, ...changes };
  question.value = job.problem = undefined;
}

async function add(): Promise<void> {
  const request = { datasetId: dataset.id, edits: { sideTables: [side.value] } };
  const outcome = await job.start((options) => api.attributes.edit(request, options));
  if (outcome && 'question' in outcome) question.value = outcome.question;
  else if (outcome) emit('finish', outcome.report);
}

async function answer(value: unknown): Promise<void> {
  change({ [question.value!.option]: value });
  await add();
}
</script>

<template>
  <form class="card stack readable narrow" aria-label="Add a table" @submit.prevent="add">
    <h2>Add a table</h2>
    <SideTableRow :side="side" :kind="dataset.kind" adds-no-ids @change="change" @remove="emit('finish')" />
    <OpenQuestion v-if="question" :question="question" @answer="answer" />
    <NAlert v-if="job.problem" type="error">{{ job.problem }}</NAlert>
    <TaskProgress v-if="job.isRunning" :progress="job.progress" @cancel="job.cancel()" />
    <div v-else class="row">
      <NButton type="primary" attr-type="submit" :disabled="!!question">Add</NButton>
      <NButton @click="emit('finish')">Cancel</NButton>
    </div>
  </form>
</template>
