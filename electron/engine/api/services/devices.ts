import { SettingsStore } from '../settings-store.ts';
import type { Service } from './service.ts';

export const devicesService: Service<'devices'> = ({ engine, userDataFolder }) => {
  const store = new SettingsStore(userDataFolder);
  return {
    settings: () => store.read(),
    changeSettings: (changes) => store.change(changes),
    speedTest: (choice, monitor) => engine.perform('queries', 'devices.speedTest', choice, monitor),
  };
};
