import { app } from 'electron';
import { spawn } from 'node:child_process';
import type { Settings } from '../common/settings.ts';

const { commandLine } = app;

// On Linux, WebGPU's switches also have the window drawn through Vulkan, which some drivers get wrong: hence a setting.
const wantsVulkan = ({ vulkan }: Settings): boolean =>
  process.platform === 'linux' && vulkan === true && !commandLine.hasSwitch('disable-gpu');

/** Chromium sets this switch itself in a Wayland session, where it can show no window through Vulkan. */
const isOnWayland = (): boolean => commandLine.getSwitchValue('ozone-platform') === 'wayland';

/** True if Vulkan needs X11, and a new process has taken over: this one chose its display before any script ran. */
export function movedToX11(settings: Settings): boolean {
  if (!wantsVulkan(settings) || !isOnWayland() || !process.env.DISPLAY) return false;
  const given = process.argv.slice(1).filter((word) => !word.startsWith('--ozone-platform'));
  // An AppImage's files go with its process. app.relaunch would deny the sandbox's helper its privileges.
  const program = process.env.APPIMAGE ?? process.execPath;
  spawn(program, ['--ozone-platform=x11', ...given], { detached: true, stdio: 'inherit' });
  return true;
}

/** Must come before the app is ready. */
export function setGpuSwitches(settings: Settings): void {
  // After a crash of its GPU process, Chromium would otherwise give the page no adapter until the next start.
  app.disableDomainBlockingFor3DAPIs();
  // Without a usable GPU, graphs are drawn in software. Chromium calls that unsafe for pages that are not trusted.
  commandLine.appendSwitch('enable-unsafe-swiftshader');
  if (process.platform === 'win32') {
    // There WebGPU ignores powerPreference, and gets the GPU that draws. Electron and Chromium spell this differently.
    commandLine.appendSwitch('force_high_performance_gpu');
    commandLine.appendSwitch('force-high-performance-gpu');
  }
  if (!wantsVulkan(settings) || isOnWayland()) return;
  commandLine.appendSwitch('enable-unsafe-webgpu');
  const features = [commandLine.getSwitchValue('enable-features'), 'Vulkan'];
  commandLine.appendSwitch('enable-features', features.filter(Boolean).join(','));
}
