<script setup lang="ts">
// The rows behind a match or a group: as a picture, on a timeline and in a table.
import { Download, Waypoints } from '@lucide/vue';
import { NAlert } from 'naive-ui';
import { computed, ref, useTemplateRef } from 'vue';
import type { EvidenceSubject } from '../../../electron/analyses/mining/evidence/evidence.ts';
import { evidenceColumns } from '../../../electron/analyses/mining/match/pages.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import ActionMenu from '../../components/controls/ActionMenu.vue';
import IconButton from '../../components/controls/IconButton.vue';
import PagedTable from '../../components/PagedTable.vue';
import { pictureFormats } from '../../components/picture-formats.ts';
import { useBox } from '../../components/use-box.ts';
import { useQuery } from '../../components/use-query.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { exploreVertex, showInExplorer } from '../explorer/store.ts';
import FlowPicture from './FlowPicture.vue';
import RowTimeline from './RowTimeline.vue';
import { saveDrawing } from '../../components/graph/save-drawing.ts';

const { title, datasetId, subject } = defineProps<{
  title: string;
  datasetId: string;
  subject: EvidenceSubject;
  /** The pattern's name for each vertex, by its code. */
  roles?: Record<number, string>;
}>();

const PAGE_SIZE = 6;

const { answer, failure, loading } = useQuery(
  () => ({ datasetId, subject }),
  (question) => api.mining.evidence(question),
);
const directed = useProject().dataset(datasetId)?.directed !== false;
const frame = useTemplateRef('frame');
const box = useBox(() => frame.value);
const lit = ref<number>();

const columns = computed(() => evidenceColumns(answer.value!, directed));
const summary = computed(() => {
  if (!answer.value) return failure.value ? '' : 'Loading…';
  const { rows, total } = answer.value;
  return rows.length < total
    ? `The first ${formatCount(rows.length)} of ${formatCount(total)} rows`
    : formatQuantity(total, 'row');
});

function savePicture(format: 'png' | 'svg'): Promise<void> {
  return saveDrawing(frame.value!.querySelector('svg')!, title, format, []);
}

async function exportRows(): Promise<void> {
  const written = await api.mining.exportEvidence({ datasetId, subject, total: answer.value!.total });
  if (written) notify(`Exported ${formatQuantity(written.rows, 'row')} to ${written.file}`, written.notices);
}
</script>

<template>
  <section class="stack tight evidence" aria-label="Evidence" :aria-busy="loading">
    <div class="card stack tight">
      <header class="row">
        <h2 class="unbroken">{{ title }}</h2>
        <p class="muted grow ellipsis">{{ summary }}</p>
        <IconButton
          :icon="Waypoints"
          size="small"
          :disabled="!answer"
          @click="
            showInExplorer(
              datasetId,
              answer!.vertices.map(({ id }) => id),
            )
          "
          >Explore</IconButton
        >
        <IconButton :icon="Download" size="small" :disabled="!answer" @click="exportRows"
          >Export rows</IconButton
        >
        <ActionMenu
          label="Save picture"
          placement="bottom-end"
          :options="pictureFormats"
          @select="savePicture"
        >
          <IconButton :icon="Download" size="tiny" label="Save picture" :disabled="!answer" />
        </ActionMenu>
      </header>
      <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
      <div ref="frame" class="frame">
        <template v-if="answer && box">
          <FlowPicture
            :evidence="answer"
            :width="box.width"
            :directed="directed"
            :roles="roles"
            :lit="lit"
            @explore="exploreVertex(datasetId, $event)"
          />
          <RowTimeline v-model:lit="lit" :evidence="answer" :width="box.width" />
        </template>
      </div>
    </div>
    <PagedTable
      v-if="answer"
      label="Rows"
      :columns="columns"
      :rows="answer.rows"
      :source="subject"
      :page-size="PAGE_SIZE"
      :selected="answer.rows.findIndex(({ row }) => row === lit)"
      @pick="lit = $event.row"
    />
  </section>
</template>

<style scoped>
.evidence {
  min-width: 0;
}

.evidence > .card.stack {
  padding: 8px 14px 6px;
}

/* The pictures take their width from it, and so must not give it theirs. */
.frame {
  contain: inline-size;
  min-height: 54px;
}

.evidence :deep(:is(th, td)) {
  padding: 4px 10px;
  white-space: nowrap;
}
</style>
