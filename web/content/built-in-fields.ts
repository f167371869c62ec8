import type { FormField } from '../../schemas/definitions/fields.ts';
import { builtInFields } from '../../schemas/definitions/triggers.ts';
import { own } from '../../schemas/json.ts';
import { t } from '../ui/language.ts';

const texts: Record<string, Pick<FormField, 'label' | 'description'>> = {
  scheduled_at: {
    label: t('Time of the run', 'Termin des Laufs'),
    description: t('If it is empty, the present time counts.', 'Ohne Angabe gilt der jetzige Zeitpunkt.'),
  },
  event: {
    label: t('Event', 'Ereignis'),
    description: t(
      'What happened, as JSON in the shape of that event.',
      'Was geschehen ist, als JSON im Aufbau dieses Ereignisses.',
    ),
  },
  body: {
    label: t('Body', 'Inhalt'),
    description: t(
      'The body of the delivery, as JSON or text.',
      'Was der Absender an den Webhook schickt, als JSON oder Text.',
    ),
  },
  query: {
    label: t('Query parameters', 'Parameter der Adresse'),
    description: t(
      'The parameters in its address, as JSON.',
      'Was in der Adresse nach dem Fragezeichen steht, als JSON.',
    ),
  },
};

/** A trigger's own fields are declared for programs, in English. An author's field of the same name stays as it is. */
export function forPeople<Field extends FormField>(name: string, field: Field): Field {
  const isBuiltIn = Object.values(builtInFields).some(
    (fields) => field.description !== undefined && own(fields, name)?.description === field.description,
  );
  return isBuiltIn ? { ...field, ...own(texts, name) } : field;
}
