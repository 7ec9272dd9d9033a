/** Any other command is an analysis, or runs some. */
const WITHOUT_GPU =
  /^(attributes|compare|devices|export|help|inspect|ratings-graph|recommend|resume|sample|show|vertices)$/;
const ELSEWHERE = / (-h|--help|--backend[ =](?!auto|cuda)\S*|--spark\S*) /;

/** A guess from the bare words, for before the commands are loaded. A wrong one costs only a little time. */
export function willUseGpu(words: string[]): boolean {
  const command = words.find((word) => !word.startsWith('-'));
  if (command === undefined || ELSEWHERE.test(` ${words.join(' ')} `)) return false;
  return !WITHOUT_GPU.test(command) || (command === 'recommend' && words.includes('--all'));
}
