import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { DROP_CHANNEL, GPU_CHANNEL, RPC_CHANNEL, type Bridge } from '../common/rpc/bridge.ts';

const bridge: Bridge = {
  post: (message) => ipcRenderer.send(RPC_CHANNEL, message),
  listen(listener) {
    ipcRenderer.on(RPC_CHANNEL, (_, message: unknown) => listener(message));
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
