/** What the analyses that have no default for something must be given, in tests that go through the catalogue. */
export const requiredParameters = {
  evaluate: { lists: 'lists.csv' },
  flows: { within: '9' },
  match: { pattern: 'house' },
  path: { from: 'a', to: 'b' },
};
