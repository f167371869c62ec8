import { shareWorld } from '../support/world.ts';
import { agentCases } from './agent-cases.ts';
import { approvalCases } from './approval-cases.ts';
import { cancelCases } from './cancel-cases.ts';
import { executionCases } from './execution-cases.ts';
import { interlockCases } from './interlock-cases.ts';
import { mainJobCases } from './main-job-cases.ts';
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
  },
  { STELLWERK_MODEL_FOR: 'first', STELLWERK_OPEN_SIGN_UP: 'true' },
);
