import { shareWorld } from '../support/world.ts';
import { callCases } from './call-cases.ts';
import { eachCases } from './each-cases.ts';
import { exampleCases } from './example-cases.ts';
import { supervisorCases } from './supervisor-cases.ts';
import { waitCases } from './wait-cases.ts';

shareWorld({
  examples: exampleCases,
  call: callCases,
  wait: waitCases,
  supervisors: supervisorCases,
  each: eachCases,
});
