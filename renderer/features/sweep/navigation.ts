import { useNavigation } from '../../stores/navigation.ts';

export interface SweepStart {
  datasetId: string;
  analysis?: string;
  /** What stays fixed, unless the user varies it. */
  parameters?: Record<string, unknown>;
}

export function showSweepForm({ datasetId, analysis, parameters }: SweepStart): void {
  useNavigation().show({ kind: 'page', id: 'sweep', datasetId, props: { datasetId, analysis, parameters } });
}
