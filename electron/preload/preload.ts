import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { DROP_CHANNEL, GPU_CHANNEL, RPC_CHANNEL, type Bridge } from '../common/bridge.ts';

const bridge: Bridge = {
  post: (message) => ipcRenderer.send(RPC_CHANNEL, message),
  listen(listener) {
    const hear = (_: unknown, message: unknown): void => listener(new Set([message]));
    ipcRenderer.on(RPC_CHANNEL, hear);
    return () => void ipcRenderer.removeListener(RPC_CHANNEL, hear);
  },
};
contextBridge.exposeInMainWorld('weft', bridge);

// A port cannot cross the context bridge.
ipcRenderer.on(GPU_CHANNEL, ({ ports }) => window.postMessage(GPU_CHANNEL, '/', ports));

// The page never names a dropped file itself, so it cannot pass off any other file as one.
window.addEventListener('drop', (event) => {
  const paths = [...(event.dataTransfer?.files ?? [])].map((file) => webUtils.getPathForFile(file));
  if (event.isTrusted && paths.some(Boolean)) ipcRenderer.send(DROP_CHANNEL, paths.filter(Boolean));
});
