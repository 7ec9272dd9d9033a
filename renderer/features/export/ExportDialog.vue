<script setup lang="ts">
import { NButton } from 'naive-ui';
import { formatTitles } from '../../../electron/common/rpc/export.ts';
import DialogBox from '../../components/controls/DialogBox.vue';
import { useExport } from './store.ts';

const exports = useExport();
</script>

<template>
  <DialogBox v-model:show="exports.shown" title="Export" :width="560" closable>
    <div class="stack">
      <section v-for="group in exports.groups" :key="group.subjectId ?? ''" :aria-label="group.title">
        <h2 class="ellipsis">{{ group.title }}</h2>
        <div v-for="offer in group.offers" :key="offer.name" class="row offer">
          <span class="grow">{{ offer.title }}</span>
          <NButton
            v-for="format in offer.formats"
            :key="format"
            size="small"
            :aria-label="`${offer.title} as ${formatTitles[format]}`"
            @click="exports.write(group, offer, format)"
          >
            {{ formatTitles[format] }}
          </NButton>
        </div>
      </section>
    </div>
  </DialogBox>
</template>

<style scoped>
h2 {
  margin-bottom: 4px;
}

.offer.row {
  gap: 6px;
  padding: 5px 0;
  border-top: 1px solid var(--border);
}

.offer .n-button {
  min-width: 72px;
}
</style>
