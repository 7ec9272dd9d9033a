import { als, implicitAls } from '../../common/descriptors/als.ts';
import { lightGcn, starGcn } from '../../common/descriptors/gnn.ts';
import { recommenderWarnings } from '../../common/recommenders/warnings.ts';
import type { AnalysisExtras, CliArea } from '../area.ts';
import { addGnnCommand } from '../commands/gnn.ts';
import { addRecommendCommand, addRefitCommand } from '../recommend/commands.ts';
import { formatExplicit, formatImplicit } from '../recommend/format-training.ts';

const after: AnalysisExtras['after'] = async (run, session) => {
  for (const warning of recommenderWarnings(run)) session.notice(warning);
  return undefined;
};

export const recommenderArea: CliArea = {
  analyses: {
    [als.name]: { format: formatExplicit, after },
    [implicitAls.name]: { format: formatImplicit, after },
    [starGcn.name]: { format: formatExplicit, after },
    [lightGcn.name]: { format: formatImplicit, after },
  },
  addCommands(program) {
    addGnnCommand(program);
    addRecommendCommand(program);
    addRefitCommand(program);
  },
};
