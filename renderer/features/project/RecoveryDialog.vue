<script setup lang="ts">
import { NButton } from 'naive-ui';
import { onMounted } from 'vue';
import DialogBox from '../../components/controls/DialogBox.vue';
import AbandonedList from './AbandonedList.vue';
import { useProjectFile } from './store.ts';

const title = 'Recover your unsaved work?';
const file = useProjectFile();

onMounted(file.refresh);
</script>

<template>
  <DialogBox
    :show="file.offeringRecovery && file.abandoned.length > 0"
    :width="580"
    :title="title"
    insistent
    @update:show="file.offeringRecovery = false"
  >
    <div class="stack">
      <p>Weft did not close normally. Finished runs were kept, and the rest can be resumed.</p>
      <AbandonedList @recover="file.offeringRecovery = false" />
      <div class="row">
        <p class="grow muted">Until you decide, it stays on the welcome screen.</p>
        <NButton quaternary @click="file.offeringRecovery = false">Later</NButton>
      </div>
    </div>
  </DialogBox>
</template>
