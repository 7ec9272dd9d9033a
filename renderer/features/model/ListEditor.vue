<script setup lang="ts">
import { NButton, NTag } from 'naive-ui';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { Named } from '../../../electron/common/recommenders/model-questions.ts';
import { api } from '../../rpc.ts';
import SearchBox from './SearchBox.vue';
import type { PickedList } from './store.ts';

const { runId } = defineProps<{ runId: string; verb: string }>();
const list = defineModel<PickedList>({ required: true });

function set(item: Named, isListed: boolean): void {
  const others = list.value.picked.filter(({ id }) => id !== item.id);
  list.value = { ...list.value, picked: isListed ? [...others, item] : others };
}

async function readFile(): Promise<void> {
  const fromFile = await api.model.readItemList({ runId });
  if (fromFile) list.value = { ...list.value, fromFile };
}
</script>

<template>
  <div class="editor">
    <div class="row">
      <SearchBox
        class="box"
        :run-id="runId"
        side="items"
        :label="`${verb} an item`"
        @pick="set($event, true)"
      />
      <NButton :aria-label="`${verb} from a file…`" @click="readFile">From a file…</NButton>
    </div>
    <div v-if="list.fromFile || list.picked.length > 0" class="row tags">
      <NTag v-if="list.fromFile" size="small" closable @close="list = { picked: list.picked }">
        {{ list.fromFile.file }}: {{ formatQuantity(list.fromFile.ids.length, 'item') }}
      </NTag>
      <NTag v-for="item in list.picked" :key="item.id" size="small" closable @close="set(item, false)">
        {{ item.name }}
      </NTag>
    </div>
    <p v-for="notice in list.fromFile?.notices" :key="notice" class="notice">{{ notice }}</p>
  </div>
</template>

<style scoped>
.editor {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
}

.row > .box {
  flex: 1;
}

.tags.row {
  flex-wrap: wrap;
  gap: 4px;
}

.n-tag {
  max-width: 100%;
}

.n-tag :deep(.n-tag__content) {
  overflow: hidden;
  line-height: 1.4;
  text-overflow: ellipsis;
}

.notice {
  color: var(--warning);
  font-size: 12px;
}
</style>
