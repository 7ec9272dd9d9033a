<script setup lang="ts">
import { NSwitch } from 'naive-ui';
import { useSettings } from '../../stores/settings.ts';

const settings = useSettings();
const onLinux = navigator.userAgent.includes('Linux');
</script>

<template>
  <section v-if="onLinux" class="card row loose" aria-label="WebGPU on Linux">
    <div class="grow">
      <h2>Use Vulkan for WebGPU</h2>
      <p class="muted">
        On Linux, most graphics cards are found only with this on. It takes effect at the next start, and on
        Wayland it needs XWayland. If the window is then drawn wrongly, start Weft with
        <code class="unbroken">--disable-gpu</code> and turn it off.
      </p>
    </div>
    <NSwitch
      :value="settings.values.vulkan ?? false"
      aria-label="Use Vulkan for WebGPU"
      @update:value="settings.change({ vulkan: $event })"
    />
  </section>
</template>
