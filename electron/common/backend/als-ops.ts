export type AlsOps = object;
