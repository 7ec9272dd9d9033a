import { defineFeature } from '../../feature.ts';
import CommunitiesResult from './CommunitiesResult.vue';

export default defineFeature({ analyses: { communities: { result: CommunitiesResult } } });
