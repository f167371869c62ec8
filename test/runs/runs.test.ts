import { shareWorld } from '../support/world.ts';
import { agentCases } from './agent-cases.ts';
import { approvalCases } from './approval-cases.ts';
import { cancelCases } from './cancel-cases.ts';
import { executionCases } from './execution-cases.ts';
import { indexCases } from './index-cases.ts';
import { interlockCases } from './interlock-cases.ts';
import { mainJobCases } from './main-job-cases.ts';
import { shortcutCases } from './shortcut-cases.ts';
import { stepCases } from './step-cases.ts';

shareWorld(
  {
    'the main job': mainJobCases,
    steps: stepCases,
    approvals: approvalCases,
    cancelling: cancelCases,
    executions: executionCases,
    'the interlock': interlockCases,
    agents: agentCases,
    'a long history': indexCases,
    // Last, since a second process ends the first one's sole use of the database.
    shortcuts: shortcutCases,
  },
  { STELLWERK_MODEL_FOR: 'first', STELLWERK_OPEN_SIGN_UP: 'true' },
);
