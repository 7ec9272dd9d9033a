<script setup lang="ts">
import { CirclePlus, Eraser, Redo2, Trash2, Undo2, WandSparkles } from '@lucide/vue';
import { NCheckbox } from 'naive-ui';
import { computed, useTemplateRef } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { LabelOwner } from '../../../electron/common/datasets/label-attributes.ts';
import { labelAttributes } from '../../../electron/common/datasets/label-attributes.ts';
import IconButton from '../../components/controls/IconButton.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import type { Editor } from './editor.ts';
import LabelPicker from './LabelPicker.vue';
import { changeEdge, headingOf, isFull, labelVertex, tidy, turnEdge } from './sketch.ts';

const { editor, dataset } = defineProps<{
  editor: Editor;
  dataset: DatasetRecord;
  attributes: Record<LabelOwner, string | undefined>;
}>();
const tool = defineModel<'draw' | 'move'>('tool', { required: true });
const emit = defineEmits<{ labelled: [] }>();

const pattern = computed(() => editor.sketch.pattern);
const at = computed(() => editor.selected?.at ?? -1);
const edge = computed(() => (editor.selected?.kind === 'edge' ? pattern.value.edges[at.value] : undefined));
const part = computed(() => edge.value ?? pattern.value.vertices[at.value]);
const owner = computed(() => (edge.value ? 'rows' : 'vertices'));
const offersLabel = computed(
  () => part.value?.label !== undefined || labelAttributes(dataset, owner.value).length > 0,
);

const headings = computed(() => {
  const ends = [edge.value!.from, edge.value!.to].sort((a, b) => a - b);
  const [first, last] = ends.map((end) => pattern.value.vertices[end]!.name.slice(0, 3));
  return { either: `${first}–${last}`, forward: `${first}→${last}`, backward: `${first}←${last}` };
});

const buttons = computed(() => {
  const hasVertices = pattern.value.vertices.length > 0;
  return [
    {
      title: 'Add a vertex',
      icon: CirclePlus,
      enabled: !isFull(editor.sketch),
      perform: () => editor.addVertex(),
    },
    {
      title: 'Tidy the drawing',
      icon: WandSparkles,
      enabled: hasVertices,
      perform: () => editor.apply(tidy(editor.sketch)),
    },
    {
      title: 'Clear the pattern',
      icon: Eraser,
      enabled: editor.sketch.text !== '',
      perform: () => editor.load(''),
    },
    { title: 'Undo', icon: Undo2, enabled: editor.canGo('past'), perform: () => editor.go('past') },
    { title: 'Redo', icon: Redo2, enabled: editor.canGo('future'), perform: () => editor.go('future') },
  ];
});

function setLabel(label: string | undefined): void {
  editor.apply(
    edge.value ? changeEdge(editor.sketch, at.value, { label }) : labelVertex(editor.sketch, at.value, label),
  );
  emit('labelled');
}

const picker = useTemplateRef('picker');
defineExpose({ focusLabel: () => picker.value?.focus() });
</script>

<template>
  <div class="row unbroken scroller bar">
    <SegmentedChoice v-model="tool" label="Tool" :choices="{ draw: 'Draw', move: 'Move' }" />
    <div class="buttons">
      <IconButton
        v-for="{ title, icon, enabled, perform } in buttons"
        :key="title"
        :icon="icon"
        class="icon"
        :label="title"
        :disabled="!enabled"
        @click="perform()"
      />
    </div>
    <div v-if="part" class="row grow part" role="group" aria-label="Selection">
      <template v-if="edge">
        <SegmentedChoice
          :model-value="headingOf(edge)"
          label="Direction"
          :choices="headings"
          @update:model-value="editor.apply(turnEdge(editor.sketch, at, $event))"
        />
        <NCheckbox
          size="small"
          :checked="edge.absent ?? false"
          title="A match must not have this edge"
          @update:checked="editor.apply(changeEdge(editor.sketch, at, { absent: $event }))"
          >Absent</NCheckbox
        >
      </template>
      <span v-else class="ellipsis">Vertex {{ pattern.vertices[at]!.name }}</span>
      <LabelPicker
        v-if="offersLabel"
        ref="picker"
        :key="owner"
        class="picker"
        :dataset-id="dataset.id"
        :owner="owner"
        :attribute="attributes[owner]"
        :model-value="part.label"
        @update:model-value="setLabel"
      />
      <IconButton
        :icon="Trash2"
        class="icon"
        title="Delete"
        label="Delete the selection"
        @click="editor.removeSelected()"
      />
    </div>
    <span v-else class="muted small grow ellipsis prompt">Select a vertex or an edge to change it</span>
  </div>
</template>

<style scoped>
.bar.row {
  gap: 4px;
  flex-wrap: wrap;
  padding: 5px 6px;
  scrollbar-width: none;
}

.bar :deep(.n-radio-button) {
  padding: 0 8px;
}

.buttons {
  display: flex;
}

.icon {
  padding: 0 6px;
}

.part.row {
  justify-content: flex-end;
  gap: 6px;
  min-width: min-content;
}

.picker {
  flex: 0 1 190px;
  width: 100px;
  min-width: 100px;
}

/* They are of one size, so that a selection never moves the drawing. */
.bar > :is(.part, .prompt) {
  flex: 1 1 370px;
  height: 28px;
}

.prompt {
  align-content: center;
  padding-right: 4px;
  text-align: right;
}
</style>
