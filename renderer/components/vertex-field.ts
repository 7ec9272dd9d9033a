import { h, type FunctionalComponent } from 'vue';
import VertexField from './VertexField.vue';

type Props = InstanceType<typeof VertexField>['$props'];

/** The control of a parameter that holds one vertex. */
export function vertexField(label: string, placeholder = 'Search ids or names'): FunctionalComponent<Props> {
  return (props) => h(VertexField, { ...props, label, placeholder });
}
