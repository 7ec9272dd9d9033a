/** The only reasons for which CI lets a test be skipped. A skipped test gives its reason in its title. */
export const excuses = {
  noDevice: 'not available here',
  noData: 'needs the real data',
  soak: 'left to the soak tier',
} as const;
