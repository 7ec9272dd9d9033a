import { app } from 'electron';
import type { Settings } from '../common/settings.ts';

/** Must come before the app is ready. */
export function setGpuSwitches({ vulkan }: Settings): void {
  // After a crash of its GPU process, Chromium would otherwise give the page no adapter until the next start.
  app.disableDomainBlockingFor3DAPIs();
  // Without a usable GPU, graphs are drawn in software. Chromium calls that unsafe for pages that are not trusted.
  app.commandLine.appendSwitch('enable-unsafe-swiftshader');
  // On Linux these also have the window drawn through Vulkan, which some drivers get wrong: hence a setting.
  const { commandLine } = app;
  if (process.platform !== 'linux' || !vulkan || commandLine.hasSwitch('disable-gpu')) return;
  commandLine.appendSwitch('enable-unsafe-webgpu');
  const features = [commandLine.getSwitchValue('enable-features'), 'Vulkan'];
  commandLine.appendSwitch('enable-features', features.filter(Boolean).join(','));
}
