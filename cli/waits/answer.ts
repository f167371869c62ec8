import { route } from '../../client/api.ts';
import type { AnswerRequest } from '../../schemas/runs/requests.ts';
import { InboxEntry } from '../../schemas/runs/waits.ts';
import { readAssignment, readInputOption, type Assignment } from '../arguments.ts';
import type { Context } from '../context.ts';
import { advising, exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';
import { showSequel } from '../runs/describe.ts';
import { readGiven, type Form } from '../runs/form.ts';
import { Dialogue } from './dialogue.ts';
import { report } from './inbox.ts';
import { sendAnswer } from './requests.ts';

/** Answers a question with the words of the command line or, without any, in a dialogue. */
export async function answer(
  context: Context,
  id: string,
  words: string[],
  options: { input?: string },
): Promise<ExitCode> {
  const { api, prompter, command } = context;
  const inboxHint = `See what waits for you: ${command('inbox')}`;
  const { item, open } = await api.get(route`/inbox/${id}`, InboxEntry).catch(advising(404, inboxHint));
  if (item.type !== 'question') throw new Failure(`"${id}" is no question. ${inboxHint}`, { status: 404 });
  const send = (body: AnswerRequest) => report(context, 'Answered.', sendAnswer(api, id, body));
  // The server says who has answered it, and no file is uploaded in vain.
  if (!open) return send({ fields: {} });

  if (words.length > 0 || options.input !== undefined) {
    if (!item.fields && words.length > 0) return send({ answer: words.join(' ') });
    const base = await readInputOption(options.input);
    const fields = item.fields
      ? await readGiven(api, item.fields, base, assignmentsIn(words, item.fields))
      : base;
    return send({ fields });
  }
  if (!prompter) {
    const shape = item.fields ? `as name=value for ${Object.keys(item.fields).join(', ')}` : 'as text';
    throw wrongUsage(`Give the answer after the id, ${shape}.`);
  }
  if (!(await new Dialogue(context, prompter, new AbortController().signal).settle(item)))
    return exitCodes.stillOpen;
  await showSequel(context, item.run);
  return exitCodes.success;
}

/** A form with one field needs no name before its value. */
function assignmentsIn(words: string[], form: Form): Assignment[] {
  const [only, ...others] = Object.entries(form);
  if (!only || others.length > 0 || words.every((word) => /^[\p{L}\d_-]+=/u.test(word)))
    return words.map(readAssignment);
  const [name, { type }] = only;
  return (type === 'files' ? words : [words.join(' ')]).map((text) => ({ name, text }));
}
