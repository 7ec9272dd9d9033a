<script setup lang="ts">
import { type SelectOption } from 'naive-ui';
import { computed, h, nextTick, ref, useTemplateRef, watch, type VNode } from 'vue';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { LabelOwner } from '../../../electron/common/datasets/label-attributes.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const props = defineProps<{ datasetId: string; owner: LabelOwner; attribute?: string }>();
const label = defineModel<string | undefined>();

const MOST_OFFERED = 200;
const nouns = { vertices: ['vertex', 'vertices'], rows: ['row', 'rows'] } satisfies Record<
  string,
  [string, string]
>;
const filter = ref('');
const { answer, failure, loading } = useQuery(
  () => ({ ...props, filter: filter.value, limit: MOST_OFFERED }),
  (question) => api.mining.labels(question),
);
/** Enter takes the first, so the label 1 comes before a commoner 10. */
const options = computed(() =>
  (answer.value?.labels ?? [])
    .map((entry) => ({ ...entry, value: entry.label }))
    .sort((a, b) => Number(b.label === filter.value) - Number(a.label === filter.value)),
);
const title = computed(() => (props.owner === 'vertices' ? 'Label of the vertex' : 'Label of the edge'));
const emptiness = computed(() => {
  if (!answer.value) return failure.value?.message ?? 'Loading…';
  return answer.value.attribute === null ? 'No attribute is chosen as the label.' : 'No label contains that.';
});

function withCount({ label: text, count }: SelectOption): VNode {
  return h('span', { class: 'row' }, [
    h('span', { class: 'grow ellipsis' }, String(text)),
    count === undefined
      ? null
      : h('span', { class: 'muted' }, formatQuantity(count as number, ...nouns[props.owner])),
  ]);
}

/** An Enter that comes before the labels do waits for them, since it would take a stale one. */
let heldEnter: KeyboardEvent | undefined;
function holdEnter(event: KeyboardEvent): void {
  if (!loading.value) return;
  event.stopPropagation();
  event.preventDefault();
  heldEnter = event;
}
watch(loading, async (isLoading) => {
  if (isLoading) return;
  await nextTick();
  const held = heldEnter;
  heldEnter = undefined;
  held?.target?.dispatchEvent(new KeyboardEvent('keydown', held));
});

function search(text: string): void {
  heldEnter = undefined;
  filter.value = text;
}

const select = useTemplateRef<InstanceType<typeof SelectBox>>('select');
defineExpose({ focus: () => select.value?.focusInput() });
</script>

<template>
  <SelectBox
    ref="select"
    :value="label ?? null"
    :options="options"
    :render-label="withCount"
    :render-tag="({ option }) => String(option.label)"
    :label="title"
    :menu-props="{ class: 'label-menu' }"
    :theme-overrides="{ peers: { InternalSelectMenu: { height: '240px' } } }"
    :show-checkmark="false"
    placement="bottom-end"
    size="small"
    placeholder="Any label"
    show-on-focus
    filterable
    remote
    clearable
    @keydown.enter.capture="holdEnter"
    @search="search"
    @update:show="search('')"
    @update:value="label = $event ?? undefined"
  >
    <template #empty
      ><span class="muted">{{ emptiness }}</span></template
    >
    <template v-if="answer && options.length === MOST_OFFERED" #action>
      <span class="muted">Type to search all {{ formatCount(answer.total) }}</span>
    </template>
  </SelectBox>
</template>

<style>
.label-menu {
  min-width: 250px;
}

.label-menu .n-base-select-option__content {
  flex: 1;
}
</style>
