<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatTitles } from '../../../electron/common/export.ts';
import DialogBox from '../../components/controls/DialogBox.vue';
import { useExport } from './store.ts';

/** More than this would not fit a small window in one column. */
const MOST_IN_A_COLUMN = 12;

const exports = useExport();
const isLong = computed(() => exports.groups.flatMap(({ offers }) => offers).length > MOST_IN_A_COLUMN);
</script>

<template>
  <DialogBox v-model:show="exports.shown" title="Export" :width="isLong ? 1040 : 620" closable>
    <div class="stack groups">
      <section
        v-for="group in exports.groups"
        :key="group.subjectId ?? ''"
        :aria-label="group.title"
        :class="{ paired: isLong }"
      >
        <h2 class="ellipsis">{{ group.title }}</h2>
        <div v-for="offer in group.offers" :key="offer.name" class="row ruled offer">
          <span class="grow">{{ offer.title }}</span>
          <NButton
            v-for="format in offer.formats"
            :key="format"
            size="small"
            :type="format === 'xlsx' ? 'primary' : 'default'"
            :ghost="format === 'xlsx'"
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
.groups {
  max-height: calc(100vh - 110px);
  overflow-y: auto;
}

.paired {
  columns: 2;
  column-gap: 32px;
}

h2 {
  column-span: all;
  margin-bottom: 4px;
}

.offer.row {
  break-inside: avoid;
  gap: 6px;
  padding: 5px 0;
}

.offer .n-button {
  min-width: 72px;
}
</style>
