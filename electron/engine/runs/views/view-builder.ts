import type { Scope } from '../../../common/backend/scope.ts';
import type { Host } from '../../devices/native/host.ts';

/** Returns what a slot holds, building it first if the slot was last filled for another key. */
export type ViewBuilder = <T>(slot: string, key: unknown, build: (host: Host, scope: Scope) => T) => T;
