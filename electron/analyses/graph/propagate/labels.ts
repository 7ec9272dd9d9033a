/** With more labels than this, a run keeps only each vertex's best. */
export const MOST_SCORED_LABELS = 16;
/** What tables hold in place of a label. "NA" and -1 are not here, since either can be a class. */
export const NO_LABEL = /^(\?|unknown|unlabell?ed|n\/a|nan|null)$/i;
