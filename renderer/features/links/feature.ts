import { defineFeature } from '../../feature.ts';
import LinksResult from './LinksResult.vue';
import VertexField from './VertexField.vue';

export default defineFeature({ analyses: { links: { result: LinksResult, fields: { for: VertexField } } } });
