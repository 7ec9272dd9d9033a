export const LIST_MODEL = 'implicit-als';
