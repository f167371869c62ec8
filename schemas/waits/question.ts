import type { KindDescription, Wait, WaitFields } from './description.ts';
import { translatorFor, type Reader } from './reader.ts';

export function describeQuestion(
  { id: target = '', text }: Extract<Wait, { type: 'question' }>,
  reader: Reader,
): KindDescription {
  const t = translatorFor(reader);
  const fields: WaitFields = {
    answer: {
      type: 'text',
      label: t('Your answer', 'Ihre Antwort'),
      required: true,
      multiline: true,
      path: ['answer'],
    },
  };
  return {
    title: t('Question', 'Frage'),
    subject: text,
    quote: text,
    fields,
    actions: [
      {
        name: 'answer',
        label: t('Send answer', 'Antwort senden'),
        look: 'primary',
        sends: { verb: 'answer', target, body: {} },
        fields,
      },
    ],
  };
}
