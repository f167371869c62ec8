import type { FormField } from '../definitions/fields.ts';
import { escapeHidden } from '../hidden-text.ts';
import { own, type Json, type JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { formOfQuestion } from '../runs/waits.ts';
import { describeClosing } from './closing.ts';
import type { Closing, KindDescription, Wait, WaitAction, WaitFields, WaitState } from './description.ts';
import { missingAmong, notesOnMissing } from './evidence.ts';
import { translatorFor, type Reader, type Translate } from './reader.ts';
import { describeShownFields } from './values.ts';

type Question = Extract<Wait, { type: 'question' }>;

export function describeQuestion(
  question: Question,
  reader: Reader,
  { outcome }: WaitState,
): KindDescription {
  const t = translatorFor(reader);
  const { id: target = '', text, title, show = {}, labels = {} } = question;
  const fields = fieldsOf(question, t);
  const send: WaitAction = {
    name: 'answer',
    label: t('Send answer', 'Antwort senden'),
    look: 'primary',
    sends: { verb: 'answer', target, body: question.fields ? { fields: {} } : {} },
    fields,
  };
  const context = describeShownFields(show, labels);
  const given = outcome?.status === 'answered' ? outcome.fields : undefined;
  return {
    title: t('Question', 'Frage'),
    subject: text,
    notes: notesOnMissing(missingAmong(context), context, reader),
    quote: text,
    isQuoteTitle: title !== undefined,
    context,
    ...(buttonsFor(question, t) ?? { fields, actions: [send] }),
    ...(given && { closing: { ...describeClosing(outcome, reader), remark: remarkOn(fields, given, t) } }),
  };
}

/** An agent's question takes its one field at the top of the request. */
function fieldsOf(question: Question, t: Translate): WaitFields {
  const entries = Object.entries(formOfQuestion(question)).map(([name, field]) => {
    const place = question.fields
      ? { label: field.label ?? name, path: ['fields', name] }
      : { label: t('Your answer', 'Ihre Antwort'), path: [name] };
    return [name, { ...field, ...place }] as const;
  });
  return Object.fromEntries(entries);
}

/** A form that is nothing but one choice has a button for each option, unless there are too many to take in. */
function buttonsFor(
  { id: target = '', fields = {} }: Question,
  t: Translate,
): Pick<KindDescription, 'prompt' | 'actions'> | undefined {
  const [first, ...others] = Object.entries(fields);
  if (!first || others.length > 0) return undefined;
  const [name, { type, options = [], required, label, description }] = first;
  if (type !== 'choice' || options.length > limits.optionsAsButtons) return undefined;
  const buttons: [label: string, value: string | null][] = options.map((option) => [
    escapeHidden(option),
    option,
  ]);
  if (!required) buttons.push([t('None of these', 'Nichts davon'), null]);
  return {
    prompt: [label, description].filter(Boolean).join('\n'),
    actions: buttons.map(([text, value], index) => ({
      name: `option_${index + 1}`,
      label: text,
      look: 'plain',
      sends: { verb: 'answer', target, body: { fields: { [name]: value } } },
      fields: {},
    })),
  };
}

/** The values of an answer, under the labels that the form gave them. */
function remarkOn(fields: WaitFields, given: JsonObject, t: Translate): Closing['remark'] {
  const labels = Object.values(fields).map(({ label }) => label);
  const areDistinct = new Set(labels).size === labels.length;
  const inWords = ({ type }: FormField, value: Json) =>
    type !== 'boolean' ? value : value === true ? t('Yes', 'Ja') : t('No', 'Nein');
  const values = Object.entries(fields).flatMap(([name, field]) => {
    const value = own(given, name);
    return value === undefined ? [] : [[areDistinct ? field.label : name, inWords(field, value)] as const];
  });
  const [first] = values;
  if (!first) return undefined;
  return {
    label: t('Answer', 'Antwort'),
    value: labels.length === 1 ? first[1] : Object.fromEntries(values),
  };
}
