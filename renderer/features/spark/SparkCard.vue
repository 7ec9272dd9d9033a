<script setup lang="ts">
import { NButton, NInput } from 'naive-ui';
import { computed, ref, shallowRef } from 'vue';
import {
  settingsProblem,
  type ClusterSettings,
  type SparkSettings,
} from '../../../electron/common/spark/settings.ts';
import { runCommand } from '../../commands.ts';
import { api } from '../../rpc.ts';
import { useRuns } from '../../stores/runs.ts';

const runs = useRuns();
const saved = shallowRef<SparkSettings>({ conf: [] });
const master = ref('');
const conf = ref('');

void api.spark.settings().then((settings) => {
  saved.value = settings;
  master.value = settings.master ?? '';
  conf.value = settings.conf.join('\n');
});

const typed = computed((): ClusterSettings => ({
  master: master.value.trim() || undefined,
  conf: conf.value
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean),
}));
const problem = computed(() => settingsProblem(typed.value));
const isChanged = computed(
  () =>
    typed.value.master !== saved.value.master || typed.value.conf.join('\n') !== saved.value.conf.join('\n'),
);

async function apply(change: Promise<SparkSettings>): Promise<void> {
  saved.value = await change;
  await runs.findDevices();
}
</script>

<template>
  <section class="card stack" aria-label="Spark">
    <div class="row">
      <div class="grow">
        <h2>Spark</h2>
        <p class="muted">Hands ALS and counts to your own Apache Spark, when you choose it as the backend.</p>
      </div>
      <NButton size="small" @click="runCommand({ name: 'add-location' })">Add a cluster location…</NButton>
    </div>
    <form class="fields tall" @submit.prevent="apply(api.spark.configure(typed))">
      <span class="label">Program</span>
      <div class="row">
        <span class="grow ellipsis" :class="{ muted: !saved.program }" :title="saved.program">
          {{ saved.program ?? 'The spark-submit of SPARK_HOME, or on the PATH' }}
        </span>
        <NButton v-if="saved.program" size="small" quaternary @click="apply(api.spark.forgetProgram())"
          >Forget</NButton
        >
        <NButton size="small" @click="apply(api.spark.chooseProgram())">Choose spark-submit…</NButton>
      </div>
      <label class="label" for="spark-master">Master</label>
      <NInput
        v-model:value="master"
        placeholder="Spark's own default; or yarn, spark://host:7077, local[4]"
        :input-props="{ id: 'spark-master', spellcheck: false }"
      />
      <label class="label" for="spark-conf">Settings</label>
      <NInput
        v-model:value="conf"
        type="textarea"
        placeholder="One to a line, such as spark.executor.memory=8g"
        :autosize="{ minRows: 2, maxRows: 8 }"
        :input-props="{ id: 'spark-conf', spellcheck: false }"
      />
      <div class="row under">
        <p v-if="problem" class="grow problem" role="alert">{{ problem }}</p>
        <p v-else class="grow muted">Credentials stay in Spark's own configuration. Weft stores none.</p>
        <NButton size="small" type="primary" attr-type="submit" :disabled="!isChanged || !!problem"
          >Save</NButton
        >
      </div>
    </form>
  </section>
</template>
