import { randomUUID } from 'node:crypto';
import type { FieldProblem, PublicForm, Submission } from '../../../domain/triggers/forms.ts';
import { holdsFiles, type FormField } from '../../../schemas/definitions/fields.ts';
import { own } from '../../../schemas/json.ts';
import { renderPage } from './markup.ts';
import { textsFor, type Texts } from './texts.ts';

/** No field can have this name, since theirs begin with a letter. */
export const pageIdName = '_page';

const listedProblems = 50;

const textsOf = (form: PublicForm | undefined) => textsFor(form?.plan.workflow.locale);

function frameOf(form: PublicForm | undefined) {
  const texts = textsOf(form);
  const { name, key } = form?.plan.workflow ?? {};
  return { texts, title: name ?? key ?? texts.form, privacyUrl: form?.trigger.privacyUrl };
}

function describe(problem: FieldProblem, field: FormField | undefined, texts: Texts): string {
  if (!field) return texts.unknown;
  if (field.mustBeTrue) return texts.consent;
  if (problem.kind !== 'missing') return texts.unreadable(field, problem);
  if (holdsFiles(field)) return texts.missingFile;
  return field.type === 'choice' ? texts.missingChoice : texts.missing;
}

function labelOf(name: string, field: FormField | undefined): string {
  if (!field) return name;
  return field.label ?? name.replace(/[_-]+/g, ' ').replace(/^./u, (first) => first.toUpperCase());
}

/** The empty form, or one that comes back with what was typed and its problems. */
export function formPage(form: PublicForm, sent?: Submission, found: FieldProblem[] = []): string {
  const frame = frameOf(form);
  const { texts } = frame;
  const declared = form.trigger.fields;
  const problems = found.map((problem) => {
    const field = own(declared, problem.field);
    const id = field && `field-${problem.field}`;
    return { id, label: labelOf(problem.field, field), text: describe(problem, field, texts) };
  });
  const fields = Object.entries(declared).map(([name, field]) => {
    const id = `field-${name}`;
    const typed = own(sent?.values ?? {}, name);
    const limit = { file: texts.oneFile, files: texts.severalFiles }[field.type as string];
    const problem = problems.find((candidate) => candidate.id === id)?.text;
    const hadFiles = sent?.uploads.some((upload) => upload.field === name);
    return {
      ...field,
      id,
      name,
      label: labelOf(name, field),
      // A box without a tick is an answer too.
      required: field.type === 'boolean' ? field.mustBeTrue : field.required,
      hint: [field.description, limit].filter(Boolean).join('\n') || undefined,
      problem,
      reminder: hadFiles && !problem ? texts.attachAgain : undefined,
      value: typeof typed === 'string' ? typed : '',
    };
  });
  return renderPage('form', {
    ...frame,
    description: form.plan.workflow.description,
    state: problems.length ? texts.notSent : undefined,
    problems: problems.slice(0, listedProblems),
    fields,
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
  const { failures, malformed, outage, noRoom } = frame.texts;
  return renderPage('failure', {
    ...frame,
    message: isOutOfRoom ? noRoom : (failures[status] ?? (status < 500 ? malformed : outage)),
  });
}
