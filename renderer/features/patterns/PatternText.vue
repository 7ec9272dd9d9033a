<script setup lang="ts">
import { computed, useId, useTemplateRef } from 'vue';
import type { PatternError } from '../../../electron/analyses/mining/pattern/parse.ts';

const { error } = defineProps<{ error?: PatternError }>();
const text = defineModel<string>({ required: true });
const id = useId();
const field = useTemplateRef('field');

const shown = computed(() => (text.value.trim() ? error : undefined));
/** The space at the end gives a mark somewhere to stand when the text stops short. */
const pieces = computed(() => {
  const { start, end } = shown.value?.span ?? { start: 0, end: 0 };
  const padded = `${text.value} `;
  return { before: padded.slice(0, start), cause: padded.slice(start, end), after: padded.slice(end) };
});

function selectCause(): void {
  field.value!.focus();
  field.value!.setSelectionRange(error!.span.start, error!.span.end);
}

function submit(event: KeyboardEvent): void {
  if (event.isComposing) return;
  event.preventDefault();
  field.value!.form?.requestSubmit();
}
</script>

<template>
  <div>
    <div class="box" :class="{ invalid: shown }">
      <div class="layers">
        <div class="mirror" aria-hidden="true">
          <span v-text="pieces.before" /><mark v-if="shown" v-text="pieces.cause" /><span
            v-text="pieces.after"
          />
        </div>
        <textarea
          ref="field"
          v-model="text"
          rows="1"
          spellcheck="false"
          placeholder="a-b, b-c, c-a"
          aria-label="Pattern as text"
          :aria-describedby="id"
          :aria-invalid="!!shown"
          @keydown.enter.exact="submit"
        />
      </div>
    </div>
    <p v-if="shown" :id="id" class="note small breakable problem" role="alert">
      <button type="button" class="plain" title="Select the cause in the text" @click="selectCause">
        {{ shown.problem }}.
      </button>
    </p>
    <p v-else :id="id" class="note small muted row wrap syntax">
      <span><code>a-b</code> edge</span>
      <span><code>a->b</code> direction</span>
      <span><code>a!-c</code> absent</span>
      <span><code>a:Label</code> vertex label</span>
      <span><code>a-[Label]-b</code> edge label</span>
    </p>
  </div>
</template>

<style scoped>
.box {
  max-height: max(52px, 100vh - 700px);
  overflow-y: auto;
  border: 1px solid var(--border);
  border-radius: 5px;
}

.box:focus-within {
  border-color: var(--accent);
}

.box.invalid {
  border-color: var(--danger);
}

/* The mirror lies under the field with the same text, to size it and to mark the cause of an error. */
.layers {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
}

.mirror,
textarea,
code {
  font-family: ui-monospace, Consolas, 'DejaVu Sans Mono', monospace;
  font-variant-ligatures: none;
}

.mirror,
textarea {
  grid-area: 1 / 1;
  padding: 5px 10px;
  font-size: 13px;
  line-height: 20px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}

.mirror,
mark {
  color: transparent;
}

mark {
  border-bottom: 2px solid var(--danger);
  background: color-mix(in srgb, var(--danger) 22%, transparent);
}

textarea {
  overflow: hidden;
  border: 0;
  outline: none;
  background: none;
  color: var(--text);
  resize: none;
}

.note {
  margin-top: 4px;
}

.syntax {
  gap: 0 14px;
}

code {
  color: var(--text);
  font-size: 11px;
}
</style>
