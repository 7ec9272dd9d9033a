import { z } from 'zod';
import { chiefMembers } from '../../../analyses/graph/communities/members.ts';
import { links } from '../../../analyses/graph/links/spec.ts';
import { suggestLinks } from '../../../analyses/graph/links/suggest.ts';
import { MOST_SAMPLED_VERTICES } from '../../../common/graphs/exploration.ts';
import { saveCommunity } from '../../datasets/graphs/save-community.ts';
import { call, job, ofDataset, ofRun } from '../call.ts';
import { inSession } from '../in-session.ts';
import { addMade, making, newDatasetShape } from '../new-datasets.ts';

const ofCommunity = ofDataset.extend({ ...ofRun.shape, community: z.int().min(1) });
const { method, top } = links.parameters.shape;

export const structureCalls = {
  /** The ids of a community's members with the most neighbours, the most first. */
  members: call(ofCommunity.extend({ limit: z.int().min(1).max(MOST_SAMPLED_VERTICES) })).work(
    'queries',
    inSession(chiefMembers),
  ),

  saveCommunity: job('Saving the community', ofCommunity.extend(newDatasetShape)).both(
    'files',
    making(inSession(saveCommunity)),
    addMade,
  ),

  /** What a `links` run for this vertex would find. */
  linksOf: call(ofDataset.extend({ vertex: z.string(), method, top })).work(
    'queries',
    inSession(suggestLinks),
  ),
};
