import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { defaultSettings, type Settings } from '../../electron/common/settings.ts';
import { api } from '../rpc.ts';

/** A copy of the settings that the engine keeps. */
export const useSettings = defineStore('settings', () => {
  const values = shallowRef<Settings>(defaultSettings);
  void api.devices.settings().then((stored) => (values.value = stored));

  /** Takes effect at once, and is undone if the engine refuses it. */
  async function change(changes: Partial<Settings>): Promise<void> {
    values.value = { ...values.value, ...changes };
    try {
      await api.devices.changeSettings(changes);
    } catch (error) {
      values.value = await api.devices.settings();
      throw error;
    }
  }

  return { values, change };
});
