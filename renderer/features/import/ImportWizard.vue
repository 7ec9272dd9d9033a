<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatBytes } from '../../../electron/common/format.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import TextBox from '../../components/controls/TextBox.vue';
import PageFrame from '../../components/PageFrame.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { fileName } from '../../file-name.ts';
import { useUndo } from '../../stores/undo.ts';
import OpenQuestion from './OpenQuestion.vue';
import PreviewTable from './PreviewTable.vue';
import ReadingLine from './ReadingLine.vue';
import ReadingOptions from './ReadingOptions.vue';
import SideTables from './SideTables.vue';
import TableOfNames from './TableOfNames.vue';
import { useImport } from './store.ts';

const wizard = useImport();
useUndo().stopAt(() => [wizard.options, wizard.roles, wizard.sides]);
const kindNames = { ratings: 'Users and items', graph: 'Graph' };

const isImporting = computed(() => wizard.activity === 'importing');
const isReady = computed(
  () => !!wizard.preview && !wizard.activity && !wizard.question && wizard.missingRoles.length === 0,
);
const subtitle = computed(() => {
  const { preview, files } = wizard;
  const waiting = files.length > 1 && `next: ${files.slice(1).map(fileName).join(', ')}`;
  return [preview?.format, preview && formatBytes(preview.bytes), waiting].filter(Boolean).join(' · ');
});
</script>

<template>
  <PageFrame :title="`Import ${fileName(wizard.files[0]!)}`" :subtitle="subtitle || wizard.files[0]">
    <template #actions>
      <NButton :disabled="isImporting" @click="wizard.next()">{{
        wizard.files.length > 1 ? 'Skip' : 'Close'
      }}</NButton>
      <NButton type="primary" :disabled="!isReady" @click="wizard.start()">Import</NButton>
    </template>

    <TaskProgress v-if="isImporting" class="card" :progress="wizard.progress" @cancel="wizard.cancel()" />
    <TaskProgress
      v-else-if="wizard.activity && !wizard.preview"
      class="card"
      :progress="{ stage: 'Reading the start of the file' }"
    />
    <TableOfNames v-if="!isImporting" />
    <NAlert v-if="wizard.problem" type="error" title="This cannot be imported">{{ wizard.problem }}</NAlert>
    <OpenQuestion
      v-if="wizard.question"
      title="The file leaves this open"
      :question="wizard.question"
      @answer="wizard.answer"
    />
    <NAlert v-for="warning in wizard.preview?.warnings" :key="warning" type="warning">{{ warning }}</NAlert>

    <div class="stack" :class="{ busy: isImporting }" :inert="isImporting">
      <template v-if="wizard.preview">
        <div class="row">
          <span class="muted">Name</span>
          <TextBox v-model="wizard.name" label="Name" :width="280" :placeholder="wizard.preview.name" />
          <template v-if="wizard.preview.kinds.length > 1">
            <span class="muted kind">Read as</span>
            <SegmentedChoice
              :model-value="wizard.preview.kind"
              label="Read as"
              size="medium"
              :choices="wizard.preview.kinds.map((kind) => [kind, kindNames[kind]] as const)"
              @update:model-value="wizard.change({ kind: $event })"
            />
          </template>
        </div>
        <ReadingLine v-if="wizard.missingRoles.length === 0 && !wizard.question" :preview="wizard.preview" />
        <PreviewTable :preview="wizard.preview" />
      </template>
      <div v-if="wizard.preview || wizard.problem" class="columns">
        <ReadingOptions />
        <SideTables v-if="wizard.preview" :kind="wizard.preview.kind" />
      </div>
    </div>
  </PageFrame>
</template>

<style scoped>
.kind {
  margin-left: 16px;
}

.busy {
  opacity: 0.55;
}
</style>
