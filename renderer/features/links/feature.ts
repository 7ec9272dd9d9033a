import { vertexField } from '../../components/vertex-field.ts';
import { defineFeature } from '../../feature.ts';
import LinksResult from './LinksResult.vue';

const choice = vertexField('For one vertex', 'Test on all. Search ids or names to choose one');

export default defineFeature({ analyses: { links: { result: LinksResult, fields: { for: choice } } } });
