import { randomUUID } from 'node:crypto';
import type { FieldProblem, PublicForm } from '../../../domain/triggers/forms.ts';
import { viewOfFields, type SentPage } from './fields.ts';
import { renderPage } from './markup.ts';
import { textsFor } from './texts.ts';

/** No field can have these names, since theirs begin with a letter. */
export const pageIdName = '_page';
export const moreItemsName = '_more';

const listedProblems = 50;

const textsOf = (form: PublicForm | undefined) => textsFor(form?.plan.workflow.locale);

function frameOf(form: PublicForm | undefined) {
  const texts = textsOf(form);
  const { name, key } = form?.plan.workflow ?? {};
  return { texts, title: name ?? key ?? texts.form, privacyUrl: form?.trigger.privacyUrl };
}

/** The empty form, or one that comes back with what was typed and its problems. */
export function formPage(form: PublicForm, sent?: SentPage, found: FieldProblem[] = []): string {
  const frame = frameOf(form);
  const { texts } = frame;
  const { problems, fields } = viewOfFields(form.trigger.fields, texts, sent, found);
  return renderPage('form', {
    ...frame,
    description: form.plan.workflow.description,
    state: problems.length ? texts.notSent : undefined,
    problems: problems.slice(0, listedProblems),
    fields,
    hasLists: fields.some(({ type }) => type === 'list'),
    moreItemsName,
    pageId: { name: pageIdName, value: randomUUID() },
  });
}

export function thanksOf(form: PublicForm): string {
  return form.trigger.thanks ?? textsOf(form).thanks;
}

export function thanksPage(form: PublicForm): string {
  const frame = frameOf(form);
  return renderPage('thanks', { ...frame, state: frame.texts.sent, message: thanksOf(form) });
}

export function failurePage(form: PublicForm | undefined, status: number, isOutOfRoom: boolean): string {
  const frame = frameOf(form);
  const { noForm, paused, tooLarge, tooMany, malformed, outage, noRoom } = frame.texts;
  const failures: Partial<Record<number, string>> = { 404: noForm, 409: paused, 413: tooLarge, 429: tooMany };
  return renderPage('failure', {
    ...frame,
    message: isOutOfRoom ? noRoom : (failures[status] ?? (status < 500 ? malformed : outage)),
  });
}
