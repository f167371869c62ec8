import { holdsFiles } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import { de, en } from '../../schemas/phrase.ts';
import type {
  Note,
  ShownValue,
  WaitAction,
  WaitField,
  WaitDescription,
} from '../../schemas/waits/description.ts';
import { describePlace, missingAmong } from '../../schemas/waits/evidence.ts';
import { previewAsText } from '../../schemas/waits/html-preview.ts';
import { translatorFor, type Reader, type Translate } from '../../schemas/waits/reader.ts';
import { lines, type Action, type Element } from './elements.ts';
import { idOf, inputsFor, isEditable, itemsIn } from './forms.ts';
import { labelled, labelOf, markedOptional, partsOf, quoted } from './values.ts';

function noteOf({ title, text = '', quote = '' }: Note): Element[] {
  return [
    ...lines(title, { color: 'Warning', weight: 'Bolder' }),
    ...lines(text, {}, false),
    ...quoted(quote),
  ];
}

function valueOf(shown: ShownValue, reader: Reader): Element[] {
  const t = translatorFor(reader);
  const { label, value, noValue, isFixed, isEdited, preview } = shown;
  const marked = label + (isEdited ? t(' (edited)', ' (geändert)') : isFixed ? t(' (fixed)', ' (fest)') : '');
  const readable = preview ? previewAsText(preview, reader) : value;
  const place = describePlace(shown);
  const color = missingAmong([shown]).length > 0 ? 'Warning' : 'Good';
  return [
    ...partsOf(
      {
        ...shown,
        label: marked,
        value: noValue === undefined ? readable : t(`No value: ${en(noValue)}`, `Kein Wert: ${de(noValue)}`),
      },
      reader,
    ),
    ...lines(
      preview?.hasStyleSheet
        ? t(
            'Its style sheet can hide or add text. Stellwerk shows the source.',
            'Das Stylesheet kann Text verstecken oder ergänzen. Stellwerk zeigt den Quelltext.',
          )
        : '',
      { color: 'Warning', size: 'Small' },
      false,
    ),
    ...lines(
      place ? escapeHidden(t(`Evidence: ${en(place)}`, `Beleg: ${de(place)}`)) : '',
      { color, size: 'Small' },
      false,
    ),
  ];
}

/** What there is to read of a wait, below its title. */
export function contentOf(
  { heading = '', notes, quote = '', call, context, closing }: WaitDescription,
  reader: Reader,
): Element[] {
  const t = translatorFor(reader);
  return [
    ...quoted(heading),
    ...notes.flatMap(noteOf),
    ...quoted(quote),
    ...lines(call?.caption ? `${call.title}. ${call.caption}` : (call?.sentence ?? ''), { weight: 'Bolder' }),
    ...(call?.values ?? []).flatMap((shown) => valueOf(shown, reader)),
    ...lines(context.length ? t('For your information', 'Zur Information') : '', { weight: 'Bolder' }),
    ...context.flatMap((shown) => valueOf(shown, reader)),
    ...(closing?.remark ? labelled(closing.remark.label, closing.remark.value, [], reader) : []),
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

export function inputsOf({ fields, prompt = '' }: WaitDescription, t: Translate): Element[] {
  const inputs = Object.entries(fields).flatMap(([name, field]) => {
    return [
      ...labelOf(markedOptional(field.label, field.required)),
      ...lines(escapeHidden(field.description ?? ''), { isSubtle: true, size: 'Small' }, false),
      ...(inputsFor(inputIdOf(name, field), field, undefined, t) ??
        lines(describeMissingInput(field, t), { color: 'Warning' }, false)),
    ];
  });
  return [...inputs, ...lines(escapeHidden(prompt))];
}

function describeMissingInput(field: WaitField, t: Translate): string {
  const remedy = field.required
    ? t('Answer this question in Stellwerk.', 'Beantworten Sie diese Frage in Stellwerk.')
    : t('To give this, answer in Stellwerk.', 'Für diese Angabe antworten Sie bitte in Stellwerk.');
  const limit = holdsFiles(field)
    ? t('A card in Teams cannot take files.', 'Eine Karte in Teams kann keine Dateien annehmen.')
    : t(
        'A card in Teams cannot take structured data.',
        'Eine Karte in Teams kann keine strukturierten Daten annehmen.',
      );
  return `${limit} ${remedy}`;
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
