<script setup lang="ts">
import { NCheckbox } from 'naive-ui';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { ParameterProblem, ParametersOf } from '../../../electron/common/parameters/descriptor.ts';
import { fieldsOf } from '../../../electron/common/parameters/fields.ts';
import { match } from '../../../electron/analyses/mining/match/spec.ts';
import {
  defaultLabelAttribute,
  labelAttributes,
} from '../../../electron/common/datasets/label-attributes.ts';
import { PatternError } from '../../../electron/analyses/mining/pattern/parse.ts';
import { edgeName } from '../../../electron/analyses/mining/pattern/conditions.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import TextBox from '../../components/controls/TextBox.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import VertexChoice from '../../components/VertexChoice.vue';
import { useKept } from '../../stores/kept.ts';
import { useUndo } from '../../stores/undo.ts';
import { Editor } from './editor.ts';
import EditorToolbar from './EditorToolbar.vue';
import { cautionsFor, explainQuery } from './explain.ts';
import { afterDeletion } from './follow-conditions.ts';
import PartConditions from './PartConditions.vue';
import PatternCanvas from './PatternCanvas.vue';
import PatternText from './PatternText.vue';
import PresetGallery from './PresetGallery.vue';
import { readPattern, type Sketch } from './sketch.ts';

type Values = Partial<ParametersOf<typeof match>>;

const { dataset, draftKey, problems } = defineProps<{
  dataset: DatasetRecord;
  draftKey: string;
  problems: ParameterProblem[];
}>();
const values = defineModel<Values>({ required: true });
const fields = Object.fromEntries(fieldsOf(match).map((field) => [field.name, field]));

function set(changes: Values): void {
  values.value = { ...values.value, ...changes };
}

const editor = useKept().keep(`${draftKey}/drawing`, () => new Editor(values.value.pattern ?? ''));
const tool = ref<'draw' | 'move'>('draw');

/** The editor is following the form, as after Reset, and that is no edit of its own. */
let isFollowing = false;
watch(
  () => values.value.pattern ?? '',
  (text) => {
    isFollowing = true;
    if (text !== editor.sketch.text) editor.load(text);
    isFollowing = false;
  },
  { immediate: true },
);

/** A deletion takes the conditions on what it deleted, and undoing it brings them back. */
const conditionsBefore = new WeakMap<Sketch, string[] | undefined>();
function conditionsAt(now: Sketch, before: Sketch): Values {
  const { where } = values.value;
  if (conditionsBefore.has(now)) {
    const kept = conditionsBefore.get(now);
    conditionsBefore.delete(now);
    return { where: kept };
  }
  if (!where || now.deletedFrom !== before.pattern) return {};
  conditionsBefore.set(before, where);
  const left = afterDeletion(where, before.pattern, now.pattern);
  return { where: left.length > 0 ? left : undefined };
}

const takeUndo = useUndo().offer(() => editor);
watch(
  () => editor.sketch,
  (now, before) => {
    if (isFollowing) return;
    if (now.text !== values.value.pattern) set({ pattern: now.text, ...conditionsAt(now, before) });
    takeUndo();
  },
  { flush: 'sync' },
);

const attributes = computed(() => ({
  vertices: values.value.label ?? defaultLabelAttribute(dataset, 'vertices'),
  rows: values.value.edgeLabel ?? defaultLabelAttribute(dataset, 'rows'),
}));
const attributeChoices = (
  [
    { name: 'label', owner: 'vertices' },
    { name: 'edgeLabel', owner: 'rows' },
  ] as const
)
  .map((choice) => ({
    ...choice,
    options: labelAttributes(dataset, choice.owner).map((value) => ({ value, label: value })),
  }))
  .filter(({ options }) => options.length > 0);

const precisions = computed(() =>
  [...new Set([0, 0.005, 0.02, 0.05, values.value.approximate ?? 0])].map((value) => ({
    value,
    label: value ? `Estimate within ${Number((100 * value).toPrecision(3))}%` : 'Exactly',
  })),
);

const hasColumns = dataset.hasValue || dataset.hasTime || dataset.attributes.length > 0;
const subject = computed(() => {
  const { selected, sketch } = editor;
  if (!selected) return 'every edge';
  return selected.kind === 'edge'
    ? `the edge ${edgeName(selected.at)}`
    : `the vertex ${sketch.pattern.vertices[selected.at]!.name}`;
});
const windowProblem = computed(() => problems.find(({ parameter }) => parameter === 'within')?.message);

const text = computed(() => editor.sketch.text);
const reading = computed(() => readPattern(text.value));
const error = computed(() => (reading.value instanceof PatternError ? reading.value : undefined));
const words = computed(() => {
  if (reading.value instanceof PatternError) return undefined;
  return {
    sentences: explainQuery(reading.value, windowProblem.value ? {} : values.value, dataset),
    cautions: cautionsFor(reading.value, dataset, attributes.value),
  };
});

const toolbar = useTemplateRef('toolbar');
const canvas = useTemplateRef('canvas');
</script>

<template>
  <div class="abreast editor">
    <div class="presets">
      <DeferredPart><PresetGallery :text="text" @pick="editor.load($event)" /></DeferredPart>
    </div>
    <div class="stack tight drawing">
      <div class="frame">
        <EditorToolbar
          ref="toolbar"
          v-model:tool="tool"
          :editor="editor"
          :dataset="dataset"
          :attributes="attributes"
          @labelled="canvas?.focus()"
        />
        <PatternCanvas
          ref="canvas"
          class="ruled"
          :editor="editor"
          :tool="tool"
          :numbered="dataset.hasTime || dataset.hasValue || !!values.where"
          @label="toolbar?.focusLabel()"
        />
      </div>
      <PatternText :model-value="text" :error="error" @update:model-value="editor.type($event)" />
      <section v-if="hasColumns && !dataset.location" class="stack tight" aria-label="Conditions">
        <div class="row">
          <h3 class="unbroken">Condition on {{ subject }}</h3>
          <p class="muted small ellipsis">
            {{
              editor.selected
                ? 'Esc goes back to every edge.'
                : 'Click an edge or a vertex to give it its own.'
            }}
          </p>
        </div>
        <PartConditions
          :model-value="values.where"
          :dataset="dataset"
          :pattern="editor.sketch.pattern"
          :part="editor.selected"
          @update:model-value="set({ where: $event })"
        />
      </section>
    </div>
    <div class="stack tight side">
      <div class="fields">
        <NCheckbox
          v-for="name in ['induced', 'participation'] as const"
          :key="name"
          class="whole"
          :checked="values[name] ?? false"
          :title="fields[name]!.help"
          @update:checked="set({ [name]: $event })"
        >
          {{ fields[name]!.title }}
        </NCheckbox>
        <template v-if="dataset.hasTime">
          <NCheckbox
            class="whole"
            :checked="values.inOrder ?? false"
            :title="fields.inOrder!.help"
            @update:checked="set({ inOrder: $event || undefined })"
          >
            {{ fields.inOrder!.title }}
          </NCheckbox>
          <span :title="fields.within!.help">{{ fields.within!.title }}</span>
          <TextBox
            :model-value="String(values.within ?? '')"
            :label="fields.within!.title"
            :title="fields.within!.help"
            :placeholder="dataset.plainTimes ? 'Such as 30' : 'Such as 7d'"
            :status="windowProblem ? 'error' : undefined"
            size="small"
            @update:model-value="set({ within: $event || undefined })"
          />
          <p v-if="windowProblem" class="problem small whole" role="alert">{{ windowProblem }}.</p>
        </template>
        <span :title="fields.anchor!.help">{{ fields.anchor!.title }}</span>
        <VertexChoice
          :dataset-id="dataset.id"
          :label="fields.anchor!.title"
          placeholder="Id or name"
          size="small"
          single
          :model-value="values.anchor === undefined ? undefined : [values.anchor]"
          @update:model-value="set({ anchor: $event?.[0] })"
        />
        <span :title="fields.randomGraphs!.help">{{ fields.randomGraphs!.title }}</span>
        <NumberBox
          :value="values.randomGraphs ?? null"
          :label="fields.randomGraphs!.title"
          :title="fields.randomGraphs!.help"
          size="small"
          placeholder="None"
          :min="2"
          :max="10000"
          whole
          clearable
          @update:value="set({ randomGraphs: $event ?? undefined })"
        />
        <span>Count</span>
        <SelectBox
          :value="values.approximate ?? 0"
          :options="precisions"
          :title="fields.approximate!.help"
          label="Count"
          size="small"
          @update:value="set({ approximate: $event || undefined })"
        />
        <template v-for="{ name, owner, options } in attributeChoices" :key="name">
          <span :title="fields[name]!.help">{{ fields[name]!.title }}</span>
          <SelectBox
            :value="attributes[owner] ?? null"
            :options="options"
            :title="fields[name]!.help"
            :label="fields[name]!.title"
            size="small"
            placeholder="Choose"
            filterable
            @update:value="set({ [name]: $event })"
          />
        </template>
      </div>
      <section class="stack small breakable meaning" aria-label="What is counted">
        <h3>What is counted</h3>
        <p v-if="!words" class="muted">
          {{
            text.trim() ? `Nothing yet. ${error?.problem}.` : 'Choose a preset, draw a pattern, or type one.'
          }}
        </p>
        <p v-for="sentence in words?.sentences" :key="sentence">{{ sentence }}</p>
        <p v-for="caution in words?.cautions" :key="caution" class="caution">{{ caution }}</p>
      </section>
    </div>
  </div>
</template>

<style scoped>
.editor {
  align-items: stretch;
  gap: 8px 16px;
  margin-top: -6px;
}

.presets {
  /* Its place is held until it comes. */
  min-height: 68px;
  width: 100%;
}

.drawing.stack {
  flex: 100 1 440px;
}

.side.stack {
  flex: 1 1 250px;
}

.frame {
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: 6px;
}

.whole {
  justify-self: start;
}

.meaning {
  flex: 1;
  gap: 6px;
  padding: 10px 12px;
  border-radius: 6px;
  background: var(--background);
  line-height: 1.45;
}
</style>
