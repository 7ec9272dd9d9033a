// Options for a process whose save is to be spoilt: see file-faults.cjs.
import path from 'node:path';

export function withFault(fault, env = {}) {
  return {
    node: ['--require', path.join(import.meta.dirname, 'file-faults.cjs')],
    env: { ...process.env, ...env, WEFT_FAULT: JSON.stringify(fault) },
  };
}
