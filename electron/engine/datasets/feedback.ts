import { CHUNK_LENGTH, type HostArray } from '../../common/arrays.ts';
import type { Dataset } from '../../common/dataset.ts';
import { adviseOnFeedback, type FeedbackAdvice } from '../../analyses/recommenders/feedback.ts';

const PIECES = 1024;

/** All of a small column, or pieces from all along a large one, which may be sorted. */
function sampleOf(values: HostArray<'float32'>): Float32Array {
  if (values.length <= CHUNK_LENGTH) return values.read();
  const sample = new Float32Array(CHUNK_LENGTH);
  const length = CHUNK_LENGTH / PIECES;
  for (let piece = 0; piece < PIECES; piece++) {
    const start = Math.floor((piece * (values.length - length)) / (PIECES - 1));
    sample.set(values.read(start, length), piece * length);
  }
  return sample;
}

export function feedbackOf({ value }: Dataset): FeedbackAdvice {
  return adviseOnFeedback(value && sampleOf(value));
}
