import { holdsFiles } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import { en } from '../../schemas/phrase.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import type {
  Note,
  ShownValue,
  Wait,
  WaitAction,
  WaitField,
  WaitDescription,
  WaitState,
} from '../../schemas/waits/description.ts';
import { describePlace, missingAmong } from '../../schemas/waits/evidence.ts';
import { previewAsText } from '../../schemas/waits/html-preview.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { lines, type Action, type Element } from './elements.ts';
import { idOf, inputsFor, isEditable, itemsIn } from './forms.ts';
import { labelled, labelOf, partsOf, quoted } from './values.ts';

export const describeForTeams = (wait: Wait, state?: WaitState): WaitDescription =>
  describeWait(wait, plainReader, state);

function noteOf({ title, text = '', quote = '' }: Note): Element[] {
  return [
    ...lines(title, { color: 'Warning', weight: 'Bolder' }),
    ...lines(text, {}, false),
    ...quoted(quote),
  ];
}

function valueOf(shown: ShownValue): Element[] {
  const { label, value, noValue, isFixed, isEdited, preview } = shown;
  const marked = label + (isEdited ? ' (edited)' : isFixed ? ' (fixed)' : '');
  const readable = preview ? previewAsText(preview, plainReader) : value;
  const place = describePlace(shown);
  const color = missingAmong([shown]).length > 0 ? 'Warning' : 'Good';
  return [
    ...partsOf({
      ...shown,
      label: marked,
      value: noValue === undefined ? readable : `No value: ${en(noValue)}`,
    }),
    ...lines(
      preview?.hasStyleSheet ? 'Its style sheet can hide or add text. Stellwerk shows the source.' : '',
      { color: 'Warning', size: 'Small' },
      false,
    ),
    ...lines(place ? escapeHidden(`Evidence: ${place}`) : '', { color, size: 'Small' }, false),
  ];
}

/** What there is to read of a wait, below its title. */
export function contentOf({
  heading = '',
  notes,
  quote = '',
  call,
  context,
  closing,
}: WaitDescription): Element[] {
  return [
    ...quoted(heading),
    ...notes.flatMap(noteOf),
    ...quoted(quote),
    ...lines(call?.caption ? `${call.title}. ${call.caption}` : (call?.sentence ?? ''), { weight: 'Bolder' }),
    ...(call?.values ?? []).flatMap(valueOf),
    ...lines(context.length ? 'For your information' : '', { weight: 'Bolder' }),
    ...context.flatMap(valueOf),
    ...(closing?.remark ? labelled(closing.remark.label, closing.remark.value) : []),
  ];
}

export function standingOf({ closing, footnotes }: WaitDescription): Element[] {
  if (!closing) return lines(footnotes.join('\n'), { color: 'Accent' });
  return lines([closing.text, closing.write ?? []].flat().join('\n'), {
    color: closing.tone === 'good' ? 'Good' : 'Accent',
    weight: 'Bolder',
  });
}

/** The fields of a user's form get a prefix, since a press carries them beside the id of its card. */
const inputIdOf = (name: string, { path }: WaitField) => (path.length > 1 ? idOf(name) : name);

export function inputsOf({ fields, prompt = '' }: WaitDescription): Element[] {
  const inputs = Object.entries(fields).flatMap(([name, field]) => {
    return [
      ...labelOf(field.required ? field.label : `${field.label} (optional)`),
      ...lines(escapeHidden(field.description ?? ''), { isSubtle: true, size: 'Small' }, false),
      ...(inputsFor(inputIdOf(name, field), field) ??
        lines(describeMissingInput(field), { color: 'Warning' }, false)),
    ];
  });
  return [...inputs, ...lines(escapeHidden(prompt))];
}

function describeMissingInput(field: WaitField): string {
  const remedy = field.required ? 'Answer this question in Stellwerk.' : 'To give this, answer in Stellwerk.';
  return `A card in Teams cannot take ${holdsFiles(field) ? 'files' : 'structured data'}. ${remedy}`;
}

/** What a press says for the fields of its action, as `bodyOf` takes it. */
export function filledIn({ fields }: WaitAction, data: Press['data']): JsonObject {
  const editable = Object.entries(fields).filter(([, field]) => isEditable(field));
  return Object.fromEntries(
    editable.map(([name, field]) => {
      const id = inputIdOf(name, field);
      return [name, field.type === 'list' ? itemsIn(id, field, data) : (own(data, id) ?? null)];
    }),
  );
}

/** A card has no dialogs, so what needs a confirmation is left to the app. So is what needs a file. */
export function buttonsOf(card: string, { actions }: WaitDescription): Action[] {
  return actions
    .filter(({ confirmation }) => !confirmation)
    .filter(({ fields }) => Object.values(fields).every((field) => isEditable(field) || !field.required))
    .map(({ name, label, look }) => ({
      type: 'Action.Execute',
      title: label,
      verb: name,
      data: { card },
      ...(look === 'primary' && { style: 'positive' }),
    }));
}
