<script setup lang="ts">
export interface Stat {
  label: string;
  value: string;
  /** A few words under the value. */
  note?: string;
}

defineProps<{ stats: Stat[] }>();
</script>

<template>
  <div class="tiles">
    <div
      v-for="{ label, value, note } in stats"
      :key="label"
      class="card tile"
      role="group"
      :aria-label="label"
    >
      <dl>
        <dt class="muted small">{{ label }}</dt>
        <dd class="value ellipsis" :title="value">{{ value }}</dd>
        <dd v-if="note" class="muted small">{{ note }}</dd>
      </dl>
    </div>
  </div>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
  gap: 10px;
}

.tile {
  padding: 10px 14px;
}

.value {
  font-size: 20px;
  font-weight: 600;
  line-height: 1.4;
}

@media (width < 1100px) {
  .tile {
    padding-inline: 10px;
  }

  .value {
    font-size: 17px;
  }
}
</style>
