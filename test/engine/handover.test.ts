import { beforeEach, describe, expect, test } from '@jest/globals';
import { handOver } from '../../engine/handover/hand-over.ts';
import { succeeded } from '../../engine/handover/seats.ts';
import { expireEvents } from '../../engine/sent-events/expiry.ts';
import { copiesOf, deliver, newEvent, storeEvent } from '../../engine/sent-events/sending.ts';
import type { NewEvent } from '../../engine/sent-events/store.ts';
import { adminsOf } from '../../engine/waits/addressees.ts';
import { anotherAccount } from '../../schemas/runs/approval-reasons.ts';
import type { TestEngine } from './support/engine.ts';
import { owner } from './support/ports.ts';
import { workflowOf } from './support/workflow.ts';
import { Desk, engineWith } from './votes/support.ts';

let engine: TestEngine;
beforeEach(() => {
  engine = engineWith('a', 'b', 'heir');
  const tools = { send: { method: 'POST', path: '/mails' } };
  engine.plans.addIntegration({ key: 'mailbox', baseUrl: engine.erp.url, tools }, { connection: 'mailbox' });
});

const admins = adminsOf('workspace');
const sent = (path = '/mails') => engine.erp.received(path).map(({ json }) => json);
const mail = (approval: unknown, rest = {}) => ({
  id: 'mail',
  kind: 'action',
  tool: 'mailbox.send',
  input: { amount: 5 },
  approval,
  ...rest,
});
const pay = (approval: unknown, rest = {}) => mail(approval, { id: 'pay', tool: 'erp.pay', ...rest });
const start = async (...steps: object[]) => new Desk(engine, await engine.start(workflowOf(...steps)));

function remove(member: string, ...successors: string[]): void {
  engine.members.delete(member);
  engine.leavers.set(member, successors);
}

async function handTo(successor: string, leaver = owner): Promise<void> {
  remove(leaver);
  const succession = {
    id: `from-${leaver}`,
    leaver: { id: leaver, names: [leaver] },
    successor: { id: successor, handle: successor },
    roster: await engine.ports.permissions.rosterOf('workspace'),
  };
  for (const run of [...engine.tables.runs.values()].filter((each) => each.owner === leaver))
    expect(await handOver(engine.ports, run, succession)).not.toBeNull();
  await engine.rest();
}

describe('an approval in a run that is handed over', () => {
  test('goes from the leaver to the successor under the same id, and is not asked twice', async () => {
    const desk = await start(mail(true));
    const { id } = desk;
    await handTo('heir');
    expect([desk.id, await desk.deciders()]).toEqual([id, ['heir']]);
    await desk.approve('heir');
    expect([desk.run.status, sent()]).toEqual(['completed', [{ amount: 5 }]]);
  });

  test("that was given for the leaver's account is asked again, with its edits, which are now locked", async () => {
    const desk = await start(mail({ approvers: ['a'] }));
    remove(owner);
    await desk.approve('a', { amount: 7 });
    await handTo('heir');
    await desk.run.resume();
    expect(sent()).toEqual([]);
    expect(await desk.request()).toMatchObject({
      input: { amount: 7 },
      show: { [anotherAccount.label]: {} },
    });
    await expect(desk.approve('a', { more: 1 })).rejects.toThrow('is locked');
    await desk.approve('a');
    expect([desk.run.status, sent()]).toEqual(['completed', [{ amount: 7 }]]);
  });

  test('that is asked again can be rejected', async () => {
    const desk = await start(mail({ approvers: ['a'] }));
    remove(owner);
    await desk.approve('a');
    await handTo('heir');
    await desk.run.resume();
    await desk.reject('a');
    expect([desk.run.status, sent()]).toEqual(['rejected', []]);
  });

  test("stands if the call goes through no member's account", async () => {
    const desk = await start(pay({ approvers: ['a', 'b'], count: 2 }));
    await desk.approve('a');
    await handTo('heir');
    await desk.approve('b');
    expect(sent('/payments')).toEqual([{ amount: 5 }]);
  });

  test("loses the votes that were given for the leaver's account", async () => {
    const desk = await start(mail({ approvers: ['a', 'b'], count: 2 }));
    await desk.approve('a');
    await handTo('heir');
    await desk.approve('b');
    expect([desk.approvedBy, sent()]).toEqual([['b'], []]);
    await desk.approve('a');
    expect(sent()).toHaveLength(1);
  });

  test.each([
    ['done', 1],
    ['not_done', 2],
  ] as const)('whose write is in doubt and %s is sent %i times in all', async (outcome, count) => {
    const desk = await start(mail(true));
    engine.erp.on('/mails', () => 'drop');
    await desk.approve(owner);
    await handTo('heir');
    expect(desk.run.wait).toMatchObject({ reason: 'outcome_unknown', deciders: ['heir'] });
    engine.erp.on('/mails', () => ({}));
    await desk.run.resume({ outcome });
    expect(sent()).toHaveLength(1);
    if (outcome === 'not_done') await desk.approve('heir');
    expect([desk.run.status, sent().length]).toEqual(['completed', count]);
  });
});

describe('four eyes and exclusions', () => {
  test('a successor who had a seat is counted once, and the admins find another person', async () => {
    const desk = await start(pay({ approvers: [owner, 'a'], count: 2 }));
    await handTo('a');
    await desk.approve('a');
    await expect(desk.approve('a')).rejects.toThrow('cannot decide');
    expect([desk.run.wait?.deciders, sent('/payments')]).toEqual([[admins], []]);
  });

  test('an excluded leaver passes no seat on, and an excluded successor gets no vote', async () => {
    const ofLeaver = await start(pay({ approvers: [owner, 'a'], exclude: ['{{ run.startedBy }}'] }));
    const ofHeir = await start(pay({ approvers: [owner, 'a'], exclude: ['heir'] }));
    await handTo('heir');
    expect([await ofLeaver.deciders(), await ofHeir.deciders()]).toEqual([['a'], ['a']]);
  });

  test('excluding the owner excludes the new one too, at once and at later steps', async () => {
    const approval = { approvers: ['a', 'b', 'heir'], count: 2, exclude: ['{{ run.owner }}'] };
    const desk = await start(pay(approval, { next: 'mail' }), mail(approval));
    await desk.approve('heir');
    await handTo('heir');
    expect([desk.approvedBy, await desk.deciders()]).toEqual([[], ['a', 'b']]);
    await desk.approve('a');
    await desk.approve('b');
    expect(desk.run.state.seating?.now.excluded).toEqual(expect.arrayContaining([owner, 'heir']));
  });

  test("in another member's run, a seat that the leaver has filled stays theirs", async () => {
    const desk = await start(pay({ approvers: ['a', 'b'], count: 2 }));
    await desk.approve('a');
    const { seating } = await desk.open();
    const holdersAfter = (id: string) =>
      succeeded(seating, { id, names: [id] }, 'heir').seats.map(({ holders }) => holders);
    expect([holdersAfter('a'), holdersAfter('b')]).toEqual([
      [['a'], ['b']],
      [['a'], ['heir']],
    ]);
  });
});

test('an approval that opens after all of its approvers have left goes to the admins', async () => {
  remove('a');
  const desk = await start(pay({ approvers: ['a'] }));
  expect(desk.run.wait?.deciders).toContain(admins);
  await desk.reassign('heir', 'b', { asAdmin: true });
  await desk.approve('b');
  expect(sent('/payments')).toHaveLength(1);
});

describe('a later run that names an approver whose work was handed over', () => {
  test.each([
    ['asks the successor if nobody else is named', { approvers: ['a'] }, ['heir']],
    ['asks the successor for a missing vote', { approvers: ['a', 'b'], count: 2 }, ['b', 'heir']],
    ['does not ask the successor if the others are enough', { approvers: ['a', 'b'] }, ['b']],
    ['counts a successor once', { approvers: ['a', 'heir'], count: 2 }, ['heir', admins]],
    ['keeps an excluded successor out', { approvers: ['a'], exclude: ['heir'] }, [admins]],
  ])('%s', async (_name, approval, deciders) => {
    remove('a', 'gone-too', 'heir');
    expect((await start(pay(approval))).run.wait?.deciders).toEqual(deciders);
  });

  test('keeps the successor after an edit', async () => {
    remove('a', 'heir');
    const desk = await start(pay({ approvers: ['a', 'b'], count: 2 }));
    await desk.approve('b', { amount: 7 });
    await desk.approve('heir');
    expect(sent('/payments')).toEqual([{ amount: 7 }]);
  });
});

test('a step at work keeps its values, and later steps know the successor as the owner, also after a second handover', async () => {
  const toOwner = { input: { to: '{{ run.owner }}' } };
  const desk = await start(pay(true, { ...toOwner, next: 'mail' }), mail({ approvers: [owner] }, toOwner));
  await handTo('a');
  await handTo('heir', 'a');
  await desk.approve('heir');
  await desk.approve('heir');
  expect([sent('/payments'), sent()]).toEqual([[{ to: owner }], [{ to: 'heir' }]]);
});

describe('events', () => {
  const paid = (next?: string, id = 'paid') => ({ id, kind: 'wait', event: 'payment', key: 'R-1', next });
  const eventOf = (sender: string) =>
    newEvent(
      { name: 'payment', key: 'R-1', data: {} },
      { workspace: 'workspace', owner: sender, origins: [] },
      engine.ports.chance.newId('evt'),
    );
  async function send(...events: NewEvent[]): Promise<void> {
    for (const event of events) await deliver(engine.ports, await storeEvent(engine.ports, event));
    await engine.rest();
  }

  test('what was sent before a handover still counts, however long the run takes', async () => {
    const desk = await start(pay(true, { next: 'paid' }), paid());
    await send(eventOf(owner));
    await handTo('heir');
    await engine.pass(40 * 24 * 3600_000);
    await expireEvents(engine.ports, owner);
    await desk.approve('heir');
    expect(desk.run.status).toBe('completed');
  });

  test("what the successor's other runs have received reaches the run only once they accept it", async () => {
    engine.isHandoverAccepted = false;
    const { run } = await start(paid('again'), paid(undefined, 'again'));
    await handTo('heir');
    await send(eventOf('heir'));
    expect([run.status, run.state.current.step]).toEqual(['running', 'again']);
    await send({ ...eventOf('heir'), origins: ['trigger:mail'] });
    await run.resume();
    expect([run.status, run.state.current.step]).toEqual(['interrupted', 'again']);
    engine.isHandoverAccepted = true;
    await run.resume();
    expect(run.status).toBe('completed');
  });

  test("an operator's event reaches only the installations that they operate, and counts once after a handover to them", async () => {
    engine.publish('other', workflowOf(paid()));
    const other = await engine.start('other');
    const { run } = await start(paid('again'), paid(undefined, 'again'));
    const event = eventOf('heir');
    await send(...copiesOf(event, [{ owner, installation: 'main' }]), event);
    expect([other.status, run.state.current.step]).toEqual(['running', 'again']);
    await handTo('heir');
    await engine.pass(60_000);
    expect(run.status).toBe('running');
  });
});
