<script setup lang="ts">
import { parsePattern } from '../../../electron/analyses/mining/pattern/parse.ts';
import { presets } from '../../../electron/analyses/mining/pattern/presets.ts';
import PatternPicture from '../../components/pattern/PatternPicture.vue';

defineProps<{ text: string }>();
defineEmits<{ pick: [text: string] }>();

const offered = presets.map((preset) => ({ ...preset, pattern: parsePattern(preset.text) }));

function withoutBadBreaks(title: string): string {
  return title.replaceAll('-', '\u2011').replace(' of ', '\u00a0of\u00a0');
}

/** The gallery is one stop for the Tab key, and the arrows move within it. */
function step({ target }: KeyboardEvent, way: 'previousElementSibling' | 'nextElementSibling'): void {
  ((target as HTMLElement)[way] as HTMLElement | null)?.focus();
}
</script>

<template>
  <div
    class="scroller gallery"
    role="toolbar"
    aria-label="Presets"
    @keydown.left="step($event, 'previousElementSibling')"
    @keydown.right="step($event, 'nextElementSibling')"
  >
    <button
      v-for="(preset, at) in offered"
      :key="preset.text"
      type="button"
      class="plain stack preset"
      :aria-label="preset.title"
      :aria-pressed="preset.text === text"
      :tabindex="at === 0 ? 0 : -1"
      :title="preset.text"
      @click="$emit('pick', preset.text)"
    >
      <PatternPicture :pattern="preset.pattern" :width="40" :height="32" />
      {{ withoutBadBreaks(preset.title) }}
    </button>
  </div>
</template>

<style scoped>
.gallery {
  display: flex;
  scrollbar-width: thin;
}

.preset.plain {
  flex: 1 0 min-content;
  align-items: center;
  gap: 3px;
  padding: 5px 3px 3px;
  border-radius: 6px;
  color: var(--muted);
  font-size: 11px;
  line-height: 1.15;
  text-align: center;
}

.preset.plain:hover {
  background: var(--background);
}

.preset.plain[aria-pressed='true'] {
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  color: var(--text);
}
</style>
