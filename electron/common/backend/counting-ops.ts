export type CountingOps = object;
