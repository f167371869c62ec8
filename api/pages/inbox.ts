import { memberAt, memberFor, membershipsOf } from '../../domain/accounts/membership.ts';
import { Refusal } from '../../domain/errors.ts';
import { answerQuestion, decideApproval, deliver } from '../../domain/runs/decisions.ts';
import { fieldRows, rowsOf } from '../../domain/runs/rows.ts';
import { getInbox, getInboxEntry, getRequest } from '../../domain/runs/views.ts';
import type { Person } from '../../schemas/accounts/accounts.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { madeUpAddress } from '../../schemas/runs/made-up-address.ts';
import { AnswerRequest, DecisionRequest } from '../../schemas/runs/requests.ts';
import { sendFile } from '../downloads.ts';
import { germanClosing } from './german.ts';
import { fieldsOf, orAgain, paramOf, signedIn, type Page, type Visit } from './page.ts';

async function showInbox({ person, show }: Visit<Person>): Promise<void> {
  const all = await Promise.all(
    (await membershipsOf(person)).map(async ({ name, member }) => ({
      name,
      ...(await getInbox(member, { limit: limits.pageSize })),
    })),
  );
  show('inbox', { title: 'Inbox', workspaces: all.filter(({ items }) => items.length > 0) });
}

async function showRequest(visit: Visit<Person>): Promise<void> {
  const id = paramOf(visit, 'id');
  const member = await memberAt(visit.person, 'request', id);
  const item = await getRequest(member, id);
  const page = {
    title: `${item.workflow} #${item.number}`,
    item,
    workspace: member.workspace,
    inApp: `inbox/${id}`,
  };
  if ('closed' in item) {
    const done =
      visit.language === 'de' ? germanClosing((await getInboxEntry(member, id)).outcome) : item.closed;
    visit.show('message', { ...page, done });
  } else if (item.type === 'interruption') visit.goTo(`/runs/${item.run}`);
  else if (item.type === 'question') visit.show('question', { ...page, text: escapeHidden(item.text) });
  else {
    const values = Object.entries(item.input).flatMap(([name, value]) =>
      rowsOf(name, value, own(item.origins, name)),
    );
    const { [madeUpAddress.label]: why, ...fields } = item.show;
    visit.show('approval', { ...page, values, caution: why && madeUpAddress, context: fieldRows(fields) });
  }
}

async function decide(visit: Visit<Person>): Promise<void> {
  const { services, form, person, goTo } = visit;
  const id = paramOf(visit, 'id');
  const member = await memberAt(person, 'request', id);
  if (form.answer === undefined) {
    const decision = fieldsOf(DecisionRequest.omit({ input: true }), form);
    deliver(services, 'approval', await decideApproval(member, id, decision));
  } else {
    if (!form.answer.trim()) throw new Refusal('invalid', 'Write an answer first.');
    deliver(services, 'question', await answerQuestion(member, id, fieldsOf(AnswerRequest, form)));
  }
  goTo(`/inbox/${id}`);
}

export const inboxPages: Page[] = [
  { method: 'get', path: '/inbox', serve: signedIn(showInbox) },
  { method: 'get', path: '/inbox/:id', serve: signedIn(showRequest) },
  { method: 'post', path: '/inbox/:id', serve: signedIn(orAgain(showRequest, decide)) },
  {
    method: 'get',
    path: '/downloads/:workspace/:id',
    serve: signedIn(async (visit) =>
      sendFile(
        visit.response,
        await memberFor(visit.person, paramOf(visit, 'workspace')),
        paramOf(visit, 'id'),
      ),
    ),
  },
];
