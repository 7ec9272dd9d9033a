import './no-eval.ts';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { onUndoKey, runCommand } from './commands.ts';
import { installFeatures, type Feature } from './feature.ts';
import { hostGpuWorkers } from './gpu-worker/host.ts';
import { reportError } from './notices.ts';
import { ignoreSecondClicks } from './once.ts';
import { api, onEvent } from './rpc.ts';
import AppShell from './shell/AppShell.vue';
import { useUndo } from './stores/undo.ts';
import './style.css';

installFeatures(
  Object.values(import.meta.glob<Feature>('./features/*/feature.ts', { eager: true, import: 'default' })),
);

const app = createApp(AppShell).use(createPinia());
// So that no screen has to catch an error merely to show it.
app.config.errorHandler = reportError;
window.addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  reportError(event.reason);
});
window.addEventListener('error', ({ error }) => error && reportError(error));
app.mount('#app');

hostGpuWorkers();
ignoreSecondClicks();
// It must hear of the project's edits from the first.
useUndo();
window.addEventListener('keydown', onUndoKey);
onEvent('shell', 'command', runCommand);
void api.shell.ready();
