import { afterAll } from '@jest/globals';
import { TlsGate } from '../support/tls-gate.ts';
import { shareWorld } from '../support/world.ts';
import { agentCases } from './agent-cases.ts';
import { approvalCases } from './approval-cases.ts';
import { cancelCases } from './cancel-cases.ts';
import { computationCases } from './computation-cases.ts';
import { executionCases } from './execution-cases.ts';
import { indexCases } from './index-cases.ts';
import { interlockCases } from './interlock-cases.ts';
import { lateChangeCases } from './late-change-cases.ts';
import { mainJobCases } from './main-job-cases.ts';
import { resultCases } from './result-cases.ts';
import { shortcutCases } from './shortcut-cases.ts';
import { signalCases } from './signal-cases.ts';
import { stepCases } from './step-cases.ts';

const gate = await TlsGate.start();
afterAll(() => gate.stop());

shareWorld(
  {
    'the main job': mainJobCases,
    steps: stepCases,
    'heavy computation': computationCases,
    approvals: approvalCases,
    signals: signalCases,
    cancelling: cancelCases,
    executions: executionCases,
    'the interlock': interlockCases,
    'while the worker connects': (world) => lateChangeCases(world, gate),
    'a missing result': resultCases,
    agents: agentCases,
    'a long history': indexCases,
    // Last, since a second process ends the first one's sole use of the database.
    shortcuts: shortcutCases,
  },
  (erp) => ({
    STELLWERK_MODEL_FOR: 'first',
    STELLWERK_OPEN_SIGN_UP: 'true',
    STELLWERK_ALLOW_HOSTS: `${erp.host},${gate.host}`,
    ...gate.environment,
  }),
);
