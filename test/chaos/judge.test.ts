import { describe, expect, test } from '@jest/globals';
import type { Conversation } from '../../schemas/chat/conversations.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { judgeCoverage } from './coverage.ts';
import { Dice } from './dice.ts';
import { kindOf, planFaults } from './fault-plan.ts';
import { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import { judgeJobs, type Evidence } from './judge.ts';
import type { Effect } from './ledger.ts';
import { Schedules } from './schedules.ts';
import { scheduled } from './workflows.ts';

const run = (parts: Partial<Run>) =>
  ({ status: 'completed', number: 1, parent: null, steps: [], ...parts }) as Run;
const effect = (ref: string, receipt: string, amount = 5): Effect => ({ ref, receipt, amount, at: 100 });
const brokenIn = ({ violations }: Findings) => [...new Set(violations.map(({ promise }) => promise))];

/** A webhook's job and a chat's job, in which nothing went wrong. */
function soundEvidence(): Evidence {
  const plan = { recovery: 'ask', amount: 5, turns: 2, answer: 0, decision: 'approve' } as const;
  const jobs: Job[] = [
    { ...plan, name: 'job-1', shape: 'webhook', acknowledged: { id: 'hook' }, deliveries: ['hook', 'hook'] },
    {
      ...plan,
      name: 'job-2',
      shape: 'chat',
      acknowledged: { id: 'reply' },
      conversation: 'chat',
      approved: { ref: 'job-2/gated', amount: 7, at: 50 },
    },
  ];
  return {
    jobs,
    runs: [run({ id: 'hook', input: { body: { job: 'job-1' } }, output: 'Receipts: a' })],
    replies: [run({ id: 'reply', input: { text: 'Add job-2.' }, output: { text: 'Receipts: b c' } })],
    conversations: [{ id: 'chat', messages: [{ role: 'user' }] } as Conversation],
    effects: [
      effect('job-1/first', 'a'),
      effect('job-1/row', 'row'),
      effect('job-2/first', 'b'),
      effect('job-2/gated', 'c', 7),
    ],
    requests: [],
    strikes: [],
  };
}

const oneRunEach = 'one run for each start, delivery, message and time';
const notAllowed = 'no write without approval, or with other values';

describe('the judge of jobs', () => {
  test.each<[string, (evidence: Evidence) => unknown, string[]]>([
    ['nothing amiss', () => undefined, []],
    ['an acknowledged delivery without a run', ({ runs }) => runs.pop(), ['no acknowledged run lost']],
    [
      'a second run for a delivery',
      ({ runs }) => runs.push({ ...runs[0]!, id: 'other', number: 2 }),
      [oneRunEach],
    ],
    ['two answers to one delivery', ({ jobs }) => jobs[0]!.deliveries!.push('other'), [oneRunEach]],
    [
      'a message that is there twice',
      ({ conversations: [chat] }) => chat!.messages.push(chat!.messages[0]!),
      [oneRunEach],
    ],
    ["a reply's second write", ({ effects }) => effects.push(effect('job-2/first', 'd')), ['no write twice']],
    ["a reply's write before its approval", ({ jobs }) => (jobs[1]!.approved!.at = 101), [notAllowed]],
    ["a reply's write with another amount", ({ effects }) => (effects[3]!.amount = 8), [notAllowed]],
    [
      'a reply that never ends',
      ({ replies }) => (replies[0]!.status = 'running'),
      ['no run stuck or wrongly ended'],
    ],
  ])('finds %s', (_name, spoil, broken) => {
    const [evidence, findings] = [soundEvidence(), new Findings()];
    spoil(evidence);
    judgeJobs(evidence, findings);
    expect(brokenIn(findings)).toEqual(broken);
  });
});

describe('the judge of schedules', () => {
  const time = '2027-01-04T08:00:00.000Z';

  test.each<[string, (runs: Run[], effects: Effect[]) => unknown, string[]]>([
    ['nothing amiss', () => undefined, []],
    ['a time with two runs', (runs) => runs.push(runs[0]!), [oneRunEach]],
    ['a time with two writes', (_runs, effects) => effects.push(effects[0]!), ['no write twice']],
    [
      'a schedule that never fired',
      (runs, effects) => [runs.pop(), effects.pop()],
      ['every kind of job and fault happened'],
    ],
  ])('finds %s', (_name, spoil, broken) => {
    const keys = [...scheduled.keys()];
    const runs = keys.map((workflow) =>
      run({ workflow, input: { scheduled_at: time }, output: `Receipts: ${workflow}` }),
    );
    const effects = keys.map((workflow) => effect(`${workflow}/${time}`, workflow, 1));
    const findings = new Findings();
    spoil(runs, effects);
    new Schedules(Date.parse(time)).judge(runs, effects, findings);
    expect(brokenIn(findings)).toEqual(broken);
  });
});

test('a chaos run without some kind of job or fault does not count', () => {
  const findings = new Findings();
  judgeCoverage(soundEvidence(), planFaults(new Dice('any'), true, 7), findings);
  const details = findings.violations.map(({ detail }) => detail);
  expect(details).toEqual(
    expect.arrayContaining([
      'no agent job wrote',
      'no chat asked for approval',
      'there was no single process kill',
    ]),
  );
  expect(details).not.toContain('no webhook job wrote');
});

test.each([
  [false, 10],
  [true, 7],
])('the fewest faults that are allowed have every kind (embedded: %s)', (embedded, count) => {
  for (let seed = 0; seed < 20; seed++) {
    const { withJobs, dueKinds } = planFaults(new Dice(String(seed)), embedded, count);
    expect(withJobs.map(kindOf).sort()).toEqual([...dueKinds].sort());
  }
});
