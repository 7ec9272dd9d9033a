export type MatchingOps = object;
