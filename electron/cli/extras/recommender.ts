import { als, implicitAls } from '../../common/descriptors/als.ts';
import { lightGcn, starGcn } from '../../common/descriptors/gnn.ts';
import { recommenderWarnings } from '../../common/recommenders/warnings.ts';
import type { AnalysisExtras, ExtrasByAnalysis } from './extras.ts';
import { formatExplicit, formatImplicit } from './format-training.ts';

const after: AnalysisExtras['after'] = async (run, session) => {
  for (const warning of recommenderWarnings(run)) session.notice(warning);
  return undefined;
};

export const recommenderExtras: ExtrasByAnalysis = {
  [als.name]: { format: formatExplicit, after },
  [implicitAls.name]: { format: formatImplicit, after },
  [starGcn.name]: { format: formatExplicit, after },
  [lightGcn.name]: { format: formatImplicit, after },
};
