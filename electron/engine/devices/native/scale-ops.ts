import type { BlockedCsr, DeviceRoom, ScaleOps } from '../../../common/backend/scale-ops.ts';
import type { Operation } from './addon.ts';

/** What the addon says in place of infinity. */
const UNLIMITED = 2 ** 53;

export function scaleOps(operation: Operation, devices: number): ScaleOps {
  return {
    devices,
    async measureRoom() {
      const rooms = await operation<object, DeviceRoom[]>('measureRoom')({});
      const least = (key: keyof DeviceRoom): number =>
        Math.min(...rooms.map((room) => (room.capacityBytes < UNLIMITED ? room[key] : Infinity)));
      return { capacityBytes: least('capacityBytes'), spareBytes: least('spareBytes') };
    },
    takePeaks: () => operation<object, Awaited<ReturnType<ScaleOps['takePeaks']>>>('takePeaks')({}),
    async blockCsr(fields) {
      const made = await operation<object, Pick<BlockedCsr, 'handle' | 'shards'>>('blockCsr')(fields);
      return { ...fields.matrix, ...made, blocked: true } as unknown as BlockedCsr;
    },
    placeCsr: operation('placeCsr'),
    placeArray: operation('placeArray') as ScaleOps['placeArray'],
    allocateAnywhere: operation('allocateAnywhere') as ScaleOps['allocateAnywhere'],
    rankEdges: operation('rankEdges'),
  };
}
