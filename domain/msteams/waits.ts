import { describeWait } from '../../schemas/waits/describe.ts';
import type { Note, ShownValue, Wait, WaitDescription, WaitState } from '../../schemas/waits/description.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { lines, type Action, type Element } from './elements.ts';
import { inputOf } from './forms.ts';
import { labelled, labelOf, quoted } from './values.ts';

export const describeForTeams = (wait: Wait, state?: WaitState): WaitDescription =>
  describeWait(wait, plainReader, state);

function noteOf({ title, text = '', quote = '' }: Note): Element[] {
  return [
    ...lines(title, { color: 'Warning', weight: 'Bolder' }),
    ...lines(text, {}, false),
    ...quoted(quote),
  ];
}

function valueOf({ label, value, noValue, origins, isFixed, isEdited }: ShownValue): Element[] {
  const marked = label + (isEdited ? ' (edited)' : isFixed ? ' (fixed)' : '');
  return labelled(marked, noValue === undefined ? value : `No value: ${noValue}`, origins);
}

/** What there is to read of a wait, below its title. */
export function contentOf({ notes, quote = '', call, context, closing }: WaitDescription): Element[] {
  return [
    ...notes.flatMap(noteOf),
    ...quoted(quote),
    ...lines(call?.caption ? `${call.tool}: ${call.caption}` : '', { weight: 'Bolder' }),
    ...(call?.values ?? []).flatMap(valueOf),
    ...lines(context.length ? 'For your information' : '', { weight: 'Bolder' }),
    ...context.flatMap(valueOf),
    ...(closing?.remark ? labelled(closing.remark.label, closing.remark.value) : []),
  ];
}

export function standingOf({ closing, footnotes }: WaitDescription): Element[] {
  if (!closing) return lines(footnotes.join('\n'), { color: 'Accent' });
  return lines(closing.text, { color: closing.tone === 'good' ? 'Good' : 'Accent', weight: 'Bolder' });
}

/** An input's id is the name of its field, so that a press carries what `bodyOf` takes. */
export function inputsOf({ fields }: WaitDescription): Element[] {
  return Object.entries(fields).flatMap(([name, field]) => {
    const input = inputOf(name, field);
    return input ? [...labelOf(field.required ? field.label : `${field.label} (optional)`), input] : [];
  });
}

/** A card has no dialogs, so what needs a confirmation is left to the app. */
export function buttonsOf(card: string, { actions }: WaitDescription): Action[] {
  return actions
    .filter(({ confirmation }) => !confirmation)
    .map(({ label, look, sends: { verb } }) => ({
      type: 'Action.Execute',
      title: label,
      verb,
      data: { card },
      ...(look === 'primary' && { style: 'positive' }),
    }));
}
