<script setup lang="ts">
import { NButton, NTag } from 'naive-ui';
import { ref } from 'vue';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { PickedList } from '../../../electron/common/datasets/list-settings.ts';
import { api } from '../../rpc.ts';
import ModelSearch from './ModelSearch.vue';

const { runId, list = { picked: [] } } = defineProps<{ runId: string; verb: string; list?: PickedList }>();
const emit = defineEmits<{ change: [list: PickedList | undefined] }>();

/** They quote the file's other lines, so the project does not keep them. */
const notices = ref<string[]>([]);

function change(changes: Partial<PickedList>): void {
  const next = { ...list, ...changes };
  emit('change', next.fromFile || next.picked.length > 0 ? next : undefined);
}

function set({ id, name }: PickedList['picked'][number], isListed: boolean): void {
  const others = list.picked.filter((item) => item.id !== id);
  change({ picked: isListed ? [...others, { id, name }] : others });
}

async function readFile(): Promise<void> {
  const read = await api.model.readItemList({ runId });
  if (!read) return;
  notices.value = read.notices;
  change({ fromFile: { file: read.file, ids: read.ids } });
}
</script>

<template>
  <div class="stack tight">
    <div class="row">
      <ModelSearch
        class="box"
        :run-id="runId"
        side="items"
        :label="`${verb} an item`"
        @pick="set($event, true)"
      />
      <NButton :aria-label="`${verb} from a file…`" @click="readFile">From a file…</NButton>
    </div>
    <div v-if="list.fromFile || list.picked.length > 0" class="row tags">
      <NTag v-if="list.fromFile" size="small" closable @close="change({ fromFile: undefined })">
        {{ list.fromFile.file }}: {{ formatQuantity(list.fromFile.ids.length, 'item') }}
      </NTag>
      <NTag v-for="item in list.picked" :key="item.id" size="small" closable @close="set(item, false)">
        {{ item.name }}
      </NTag>
    </div>
    <p v-for="notice in list.fromFile ? notices : []" :key="notice" class="caution small">{{ notice }}</p>
  </div>
</template>

<style scoped>
.row > .box {
  flex: 1;
}
</style>
