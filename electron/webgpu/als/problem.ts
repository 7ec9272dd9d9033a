import type { SolverSettings } from '../../common/backend/als-ops.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Floats, Side } from './padded-table.ts';

export interface Problem extends SolverSettings {
  matrix: GpuCsr;
  begin: number;
  end: number;
  factors: number;
  fixed: Side;
  solved: Side;
  mean: number;
  gram: Floats | undefined;
}
