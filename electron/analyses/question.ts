/** What an analysis may be the answer to. The window lists the analyses under these, in this order. */
export const questions = {
  best: 'Which model is best?',
  rating: 'How would they rate it?',
  ranking: 'What will they choose?',
  patterns: 'Which patterns occur?',
  structure: 'How is it organised?',
  importance: 'Which vertices matter?',
  relations: 'How are they related?',
  other: 'What else?',
};

export type Question = keyof typeof questions;
