import { describe, expect, test } from '@jest/globals';
import type { JsonObject } from '../../schemas/json.ts';
import { de, phrase } from '../../schemas/phrase.ts';
import { madeUpAddress } from '../../schemas/runs/approval-reasons.ts';
import { AnswerRequest, DecisionRequest, ResumeRequest } from '../../schemas/runs/requests.ts';
import { Interruption, repeatLabel, type Outcome } from '../../schemas/runs/waits.ts';
import { describeWait, waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { Wait, WaitDescription, WaitState } from '../../schemas/waits/description.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { bodyOf, isComplete, routeOf } from '../../schemas/waits/sending.ts';
import { approval, doubt, file, interruption, neededResult, needs, question } from './samples.ts';

const inEnglish = (wait: Wait, state?: WaitState) => describeWait(wait, plainReader, state);
const inGerman = (wait: Wait, state?: WaitState) =>
  describeWait(wait, { ...plainReader, language: 'de' }, state);

/** By the action's name: where it is posted, and with what. */
function requestsOf({ actions }: WaitDescription, filled: JsonObject = {}) {
  return Object.fromEntries(
    actions.map((action) => [action.name, [routeOf(action), bodyOf(action, filled)]]),
  );
}

const special: Partial<Record<string, Wait>> = { outcome_unknown: doubt, result_needed: neededResult };
const interruptions = Interruption.shape.reason.options.map(
  (reason) => [reason, special[reason] ?? interruption(reason)] as const,
);

describe.each([['approval', approval] as const, ['question', question] as const, ...interruptions])(
  '%s',
  (_name, wait) => {
    test('has all of its own words in both languages', () => {
      const wordsOf = ({ title, kind, notes, actions }: WaitDescription) =>
        [
          title,
          kind.name,
          ...notes.flatMap((note) => [note.title, note.text]),
          ...actions.flatMap(({ label, confirmation, fields }) => [
            label,
            confirmation?.title,
            confirmation?.effect,
            confirmation?.label,
            confirmation?.pledge,
            ...Object.values(fields).map((field) => field.description ?? field.label),
          ]),
        ].filter((words) => words !== undefined);
      const [english, german] = [wordsOf(inEnglish(wait)), wordsOf(inGerman(wait))];
      expect(german).toHaveLength(english.length);
      expect(german.filter((words) => words === '' || english.includes(words))).toEqual([]);
    });

    test('offers only requests that the API takes, and the same in both languages', () => {
      const description = inEnglish(wait);
      const shapes = {
        approve: DecisionRequest,
        reject: DecisionRequest,
        answer: AnswerRequest,
        resume: ResumeRequest,
      };
      expect(description.actions).not.toEqual([]);
      for (const action of description.actions) {
        const body = bodyOf(
          action,
          Object.fromEntries(Object.keys(action.fields).map((name) => [name, 'x'])),
        );
        expect(action.sends.verb === 'discard' ? {} : shapes[action.sends.verb].parse(body)).toEqual(body);
      }
      expect(requestsOf(inGerman(wait))).toEqual(requestsOf(description));
    });

    test('offers nothing to someone else, or once it is closed', () => {
      const [theirs, closed] = [inEnglish(wait, { mayAct: false }), inEnglish(wait, { isOpen: false })];
      for (const { actions, fields, call } of [theirs, closed])
        expect([actions, fields, call?.editing]).toEqual([[], {}, undefined]);
      expect(theirs.footnotes[0]).toMatch(/someone else|Only the run's owner/);
      expect([theirs.closing, closed.closing?.text]).toEqual([undefined, 'Closed without a decision']);
    });
  },
);

describe('an approval', () => {
  test('shows every value as it is, with its marks, and when it expires', () => {
    expect(inEnglish(approval)).toMatchObject({
      title: 'Approval: Order (ERP)',
      call: {
        values: [
          { label: 'IBAN', value: approval.input.iban, origins: ['trigger'], isFixed: false },
          { label: 'Amount', value: 12, origins: [] },
          { label: 'Account', isFixed: true },
          { label: 'Offer', value: file },
        ],
      },
      context: [
        { label: 'Reason', value: 'Out of paper', origins: ['mail.read'] },
        { label: 'Due', noValue: 'Not stated' },
      ],
      footnotes: ['Expires: 2027-01-05 08:00 UTC'],
    });
  });

  test('spells out hidden characters in a name, and takes no name for a property of objects', () => {
    const input = { 'a\u202eb': 1, constructor: 2 };
    expect(inEnglish({ ...approval, input }).call?.values).toMatchObject([
      { label: 'a\\u202eb' },
      { label: 'Constructor', origins: [], isEdited: false },
    ]);
  });

  test('lays out a mail as a mail, and leaves out none of its values', () => {
    const input = { html: '<p>', priority: 1, subject: 'Hello', to: ['a@example.com'] };
    const values = inGerman({ ...approval, tool: 'gmail.send', input }).call?.values;
    expect(values?.map(({ label, layout }) => [label, layout])).toEqual([
      ['An', 'header'],
      ['Betreff', 'header'],
      ['Formatierter Text', 'body'],
      ['Priority', undefined],
    ]);
  });

  test('sends edits with the approval alone, and a comment with either decision', () => {
    const edits = { amount: 14, note: null };
    const description = inEnglish(approval, { edits });
    expect(description.call?.values.filter(({ isEdited }) => isEdited)).toMatchObject([
      { name: 'amount', value: 14, proposed: 12 },
      { name: 'note', proposed: undefined },
    ]);
    expect(description.actions[0]?.label).toBe('Approve with changes');
    expect(requestsOf(description, { comment: ' Two more ' })).toEqual({
      approve: ['/approvals/apr_1', { decision: 'approve', input: edits, comment: 'Two more' }],
      reject: ['/approvals/apr_1', { decision: 'reject', comment: 'Two more' }],
    });
    expect(requestsOf(inEnglish(approval), { comment: ' ' }).approve?.[1]).toEqual({ decision: 'approve' });
  });

  test('can be edited only if a value is not fixed, or one can be added', () => {
    const allFixed = { ...approval, fixed: Object.keys(approval.input) };
    const addable = [{ name: 'note', type: 'string', isList: false } as const];
    expect(inEnglish(approval).call?.editing).toEqual({ addable: [] });
    expect(inEnglish(allFixed).call?.editing).toBeUndefined();
    expect(inEnglish(allFixed, { addable }).call?.editing).toEqual({ addable });
  });

  test('warns of a repeated write and of a made-up address apart from the shown fields', () => {
    const stored = (value: string) => ({ value, external: false, origins: [] });
    const show = { [repeatLabel]: stored('Run #3 had the same input.'), [madeUpAddress.label]: stored('') };
    expect(inGerman({ ...approval, show })).toMatchObject({
      notes: [
        { title: 'Das schreibt womöglich ein zweites Mal', quote: 'Run #3 had the same input.' },
        { title: 'Warum es wartet', text: de(madeUpAddress.explanation) },
      ],
      context: [],
    });
    const repeats = phrase('Run #3 had the same input.', 'Lauf 3 hatte dieselbe Eingabe.');
    expect(inGerman({ ...approval, show, repeats }).notes[0]?.quote).toBe(de(repeats));
  });

  test('shows the values as they were approved', () => {
    const outcome = { status: 'approved', by: 'a@example.com', comment: '', edits: { amount: 14 } } as const;
    const { call } = inEnglish(approval, { isOpen: false, outcome });
    expect(call?.values[1]).toMatchObject({ value: 14, isEdited: true });
  });
});

test('a question quotes the model, and needs an answer that is not blank', () => {
  const description = inEnglish(question);
  expect(description.quote).toBe(question.text);
  expect(['', ' \n', 'Blue'].map((answer) => isComplete(description.actions[0]!, { answer }))).toEqual([
    false,
    false,
    true,
  ]);
  expect(requestsOf(description, { answer: 'Blue' })).toEqual({
    answer: ['/questions/qst_1', { answer: 'Blue' }],
  });
});

describe('an interruption', () => {
  test('is resumed by its id, and discarded only after a confirmation', () => {
    const description = inEnglish(interruption('no_credit'));
    expect(description.notes).toMatchObject([{ title: 'The credit is used up', quote: 'It said <no>.' }]);
    expect(requestsOf(description)).toEqual({
      resume: ['/runs/run_1/resume', { interruption: 'int_1' }],
      discard: ['/runs/run_1/discard', {}],
    });
    expect(description.actions.map(({ confirmation }) => confirmation?.title)).toEqual([
      undefined,
      'Discard this run?',
    ]);
  });

  test('says to what resuming raises a budget', () => {
    const wait = interruption('budget', { budget: { run: 'run_1', afterResumeEur: 2.5 } });
    expect(inEnglish(wait).actions[0]?.label).toBe('Raise the budget to 2.50 €');
  });

  test('that ends by itself needs nobody, and keeps its key from try to try', () => {
    const time = '2027-01-04T08:05:00.000Z';
    const wait = interruption('overloaded', { resumesAt: time, expiresAt: time });
    expect(inEnglish(wait)).toMatchObject({
      key: inEnglish({ ...wait, id: 'int_2' }).key,
      needsPerson: false,
      notes: [{ text: 'It goes on by itself at 2027-01-04 08:05 UTC.' }],
      actions: [{ label: 'Try now' }, { name: 'discard' }],
    });
    expect(inEnglish(wait, { mayAct: false }).footnotes).toEqual([]);
    expect(inEnglish(wait, { isOpen: false, outcome: { status: 'expired' } }).closing?.text).toContain(
      'by itself',
    );
    expect(inEnglish(doubt).key).not.toBe(inEnglish({ ...doubt, id: 'int_2' }).key);
  });

  test('of a child is resumed with its siblings, but a doubt is settled at the child alone', () => {
    const fromAbove = (child: Interruption) => inEnglish(waitOfInterruption('run_0', child));
    expect(fromAbove(doubt).notes[0]?.link?.run).toBe('run_1');
    expect(requestsOf(fromAbove(interruption('reconnect'))).resume).toEqual(['/runs/run_0/resume', {}]);
    expect(requestsOf(fromAbove(doubt))).toMatchObject({
      done: ['/runs/run_1/resume', { interruption: 'int_1' }],
      discard: ['/runs/run_0/discard', {}],
    });
  });

  test('in doubt shows the write, and sends it again only after a warning and a pledge', () => {
    const description = inEnglish(doubt);
    expect(description.call).toMatchObject({
      tool: 'erp.order',
      values: [{ value: 'Toner' }],
    });
    expect(description.call?.editing).toBeUndefined();
    expect(description.actions[1]?.confirmation).toMatchObject({
      effect: expect.stringContaining('it will be there twice'),
      pledge: 'I have looked in the other system',
      isRisky: true,
    });
    const filled = {
      'result.lines[0].id': ' 0017 ',
      wholeResult: '{"total": 3, "lines": {"0": {"id": "old"}}}',
    };
    expect(requestsOf(description, filled)).toMatchObject({
      done: [expect.any(String), { outcome: 'done', result: { total: 3, lines: { 0: { id: '0017' } } } }],
    });
    expect(requestsOf(description, filled).not_done?.[1]).toEqual({
      interruption: 'int_1',
      outcome: 'not_done',
    });
    expect(requestsOf(description).done?.[1]).toEqual({ interruption: 'int_1', outcome: 'done' });
  });

  test('for a result never offers to send again, and takes several values in parts', () => {
    expect(requestsOf(inEnglish(neededResult), { 'result.lines[0].id': '0017' })).toEqual({
      result: ['/runs/run_1/resume', { interruption: 'int_1', result: { lines: { 0: { id: '0017' } } } }],
      discard: ['/runs/run_1/discard', {}],
    });
    const two = { ...neededResult, needs: [...needs, { name: 'result.total', path: ['total'] }] };
    expect(isComplete(inEnglish(neededResult).actions[0]!, {})).toBe(false);
    expect(isComplete(inEnglish(two).actions[0]!, { 'result.total': '3' })).toBe(true);
  });
});

const by = 'a@example.com';

test.each<[Outcome, string, string, unknown]>([
  [
    { status: 'approved', by, comment: '', edits: {} },
    `Approved by ${by}`,
    `Freigegeben von ${by}`,
    undefined,
  ],
  [
    { status: 'rejected', by, unverified: true, comment: 'No' },
    `Rejected by ${by} (unverified email)`,
    `Abgelehnt von ${by} (Adresse nicht bestätigt)`,
    'No',
  ],
  [{ status: 'answered', by, answer: 'Blue' }, `Answered by ${by}`, `Beantwortet von ${by}`, 'Blue'],
  [{ status: 'done', by, result: 0 }, `It arrived, says ${by}`, `Angekommen, laut ${by}`, 0],
  [{ status: 'not_done', by }, `It had not arrived, says ${by}`, `Nicht angekommen, laut ${by}`, undefined],
  [{ status: 'resumed', by }, `Tried again by ${by}`, `Erneut versucht von ${by}`, undefined],
  [{ status: 'resumed' }, 'Tried again', 'Erneut versucht', undefined],
  [{ status: 'expired' }, 'The time ran out', 'Die Frist ist abgelaufen', undefined],
])('the outcome %j is told in both languages', (outcome, english, german, remark) => {
  const state = { isOpen: false, outcome };
  const { closing } = inEnglish(approval, state);
  expect([closing?.text, inGerman(approval, state).closing?.text, closing?.remark?.value]).toEqual([
    english,
    german,
    remark,
  ]);
});
