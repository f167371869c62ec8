import { shareWorld } from '../support/world.ts';
import { creditCases } from './credit-cases.ts';
import { draftCases } from './draft-cases.ts';
import { keyCases } from './key-cases.ts';
import { memberCases } from './member-cases.ts';

shareWorld(
  {
    members: memberCases,
    keys: keyCases,
    drafts: draftCases,
    credit: creditCases,
  },
  // An empty value leaves the default.
  { STELLWERK_OPEN_SIGN_UP: 'true', STELLWERK_MAX_MEMBERS: '' },
);
