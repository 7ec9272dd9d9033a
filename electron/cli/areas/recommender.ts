import { als, implicitAls } from '../../common/descriptors/als.ts';
import type { CliArea } from '../area.ts';
import { addRecommendCommand, addRefitCommand } from '../recommend/commands.ts';
import { formatExplicit, formatImplicit } from '../recommend/format-training.ts';

export const recommenderArea: CliArea = {
  analyses: {
    [als.name]: { format: formatExplicit },
    [implicitAls.name]: { format: formatImplicit },
  },
  addCommands(program) {
    addRecommendCommand(program);
    addRefitCommand(program);
  },
};
