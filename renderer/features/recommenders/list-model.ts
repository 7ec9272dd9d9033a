import { ease } from '../../../electron/analyses/recommenders/models/ease/spec.ts';

/** Where the window sends someone who wants lists. It makes good ones from any table, with nothing to set. */
export const LIST_MODEL = ease.name;
