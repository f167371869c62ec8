import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { UnreadablePlan } from '../../engine/failures.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { limits } from '../../schemas/limits.ts';
import { decodePlan, encodePlan } from '../../store/definitions/plan-format.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { compile, compileSteps } from '../compiler/support.ts';

const plan = compileSteps(
  `
- { id: book, kind: action, tool: erp.create_invoice, input: { amount: 1, id: 12345678901234567890 }, next: choose }
- { id: choose, kind: condition, rules: [{ all: [{ any: [{ field: x, op: empty }] }], next: book }] }
`,
  '{ x: { type: text } }',
).plan!;

const withWorkflow = (changes: object) => ({ ...plan, workflow: { ...plan.workflow, ...changes } }) as Plan;
const reread = (stored: Plan) => decodePlan('plan_1', encodePlan(stored));

describe('a stored plan', () => {
  test('is read as it was written, with the contract of any built-in tool', () => {
    const whole = { ...plan, tools: { ...plan.tools, ...Object.fromEntries(catalogWith([])) } };
    expect(reread(whole)).toEqual(whole);
  });

  test('from a backup of format 2 opens whole', () => {
    const lines = gunzipSync(readFileSync('test/upgrades/backups/format-2.gz')).toString().split('\n');
    const records = lines.filter((line) => line.startsWith('["plans"')).map((line) => JSON.parse(line)[1]);
    expect(records.map(({ _id }) => _id.split('_')[0])).toEqual(expect.arrayContaining(['plan', 'chat']));
    for (const record of records) expect(decodePlan(record._id, record)).toEqual(JSON.parse(record.plan));
  });

  test('opens whole although publishing would refuse it', () => {
    const wait = { kind: 'wait', seconds: limits.waitStepSeconds + 1, maxVisits: 0, onFailure: 'fail' };
    const refused = withWorkflow({
      key: 'no key',
      name: ' Not trimmed ',
      timezone: 'Europe/Atlantis',
      trigger: { type: 'form', fields: { '1st': { type: 'choice', options: [], required: true } } },
      steps: Array.from({ length: limits.stepsPerWorkflow + 1 }, (_, index) => ({ ...wait, id: `${index}` })),
    });
    expect(compile(refused.workflow).plan).toBeUndefined();
    expect(reread(refused)).toEqual(refused);
  });

  test('of an unknown format is refused', () => {
    const read = () => decodePlan('plan_1', { ...encodePlan(plan), format: 2 });
    expect(read).toThrow(UnreadablePlan);
    expect(read).toThrow('The plan plan_1 has format 2, and this Stellwerk reads format 1.');
  });

  const [action] = plan.workflow.steps;
  test.each([
    ['it is not JSON', encodePlan(plan).plan.slice(0, -9)],
    ['tools: ', encodePlan({ workflow: plan.workflow } as Plan).plan],
    ['workflow.steps[0].kind: ', encodePlan(withWorkflow({ steps: [{ ...action, kind: 'other' }] })).plan],
    ['workflow.steps[0].approval: ', encodePlan(withWorkflow({ steps: [{ ...action, approval: 0 }] })).plan],
    ['workflow.steps[0].guard: ', encodePlan(withWorkflow({ steps: [{ ...action, guard: true }] })).plan],
  ])('that is damaged is refused with "%s"', (cause, text) => {
    const read = () => decodePlan('plan_1', { format: 1, plan: text });
    expect(read).toThrow(UnreadablePlan);
    expect(read).toThrow(`The plan plan_1 is damaged: ${cause}`);
  });
});
