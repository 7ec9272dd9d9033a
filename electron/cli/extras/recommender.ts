import { als, implicitAls } from '../../analyses/recommenders/models/als/spec.ts';
import { lightGcn, starGcn } from '../../analyses/recommenders/models/star-gcn/spec.ts';
import { recommenderWarnings } from '../../analyses/recommenders/evaluate/warnings.ts';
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
