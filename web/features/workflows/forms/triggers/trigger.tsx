import type { Trigger } from '../../../../../schemas/definitions/triggers.ts';
import { own, stringifyJson, type JsonObject } from '../../../../../schemas/json.ts';
import { t } from '../../../../ui/language.ts';
import { DeclaredFields } from '../parts/declared-fields.tsx';
import { Folded } from '../parts/groups.tsx';
import { Choice, Text } from '../parts/inputs.tsx';
import type { Spot } from '../parts/spot.ts';
import { EventForm } from './event.tsx';
import { cronOf, usualRhythm } from './rhythm.ts';
import { ScheduleForm } from './schedule.tsx';
import { WebhookForm } from './webhook.tsx';

const types: Record<Trigger['type'], [title: string, hint: string]> = {
  manual: [
    t('By hand', 'Von Hand'),
    t('A member starts it, without any input.', 'Ein Mitglied startet ihn, ohne Eingabe.'),
  ],
  form: [
    t('Form', 'Formular'),
    t(
      'A member fills in a form, here or in the chat.',
      'Ein Mitglied füllt ein Formular aus, hier oder im Chat.',
    ),
  ],
  public_form: [
    t('Public form', 'Öffentliches Formular'),
    t(
      'Anyone with its address can send it. Installing gives the address.',
      'Wer die Adresse hat, kann das Formular absenden. Die Adresse entsteht beim Installieren.',
    ),
  ],
  schedule: [
    t('Schedule', 'Zeitplan'),
    t('It begins once it is installed.', 'Der Zeitplan gilt ab der Installation.'),
  ],
  webhook: [
    t('Webhook', 'Webhook'),
    t(
      'Another system posts to an address, which installing gives.',
      'Ein anderes System sendet an eine Adresse, die beim Installieren entsteht.',
    ),
  ],
  integration: [
    t('Event in a service', 'Ereignis in einem Dienst'),
    t('Such as a new mail or a changed deal.', 'Etwa eine neue E-Mail oder ein geänderter Deal.'),
  ],
};

const hasFields = (type: string) => type === 'form' || type === 'public_form';

/** Keeps what both types have. */
function retyped({ responsibility, fields = {} }: JsonObject, type: string): JsonObject {
  return {
    type,
    ...(hasFields(type) && { fields }),
    ...(type === 'schedule' && { cron: cronOf(usualRhythm) }),
    ...(responsibility !== undefined && { responsibility }),
  };
}

/** Whether the other type has no place for something that the author has set. */
function losesWork(trigger: JsonObject, type: string): boolean {
  const kept = retyped(trigger, type);
  const untouched = retyped({}, typeof trigger.type === 'string' ? trigger.type : '');
  return Object.entries(trigger).some(
    ([key, value]) =>
      !Object.hasOwn(kept, key) && stringifyJson(value) !== stringifyJson(own(untouched, key) ?? null),
  );
}

export function TriggerForm({ workflow }: { workflow: Spot }) {
  const trigger = workflow.at('trigger');
  const type = trigger.at('type').text;
  return (
    <>
      <Choice
        spot={trigger.at('type')}
        label={t('Starts by', 'Art des Auslösers')}
        hint={own(types, type)?.[1]}
        options={Object.entries(types).map(([key, [title]]) => [key, title])}
        onChange={(next) => trigger.set(retyped(trigger.object, next))}
        lossOf={(next) =>
          losesWork(trigger.object, next) &&
          (hasFields(type) && !hasFields(next)
            ? t("The form's fields will be removed.", 'Die Felder des Formulars werden entfernt.')
            : t(
                'What you have set for this trigger will be removed.',
                'Was Sie für diesen Auslöser eingestellt haben, wird entfernt.',
              ))
        }
      />
      {hasFields(type) && <DeclaredFields isForm spot={trigger.at('fields')} label={t('Fields', 'Felder')} />}
      {type === 'public_form' && (
        <>
          <Text isLong spot={trigger.at('thanks')} label={t('Text after sending', 'Text nach dem Senden')} />
          <Text
            spot={trigger.at('privacyUrl')}
            label={t('Address of your privacy notice', 'Adresse Ihrer Datenschutzhinweise')}
            placeholder="https://"
          />
        </>
      )}
      {type === 'schedule' && <ScheduleForm trigger={trigger} workflow={workflow} />}
      {type === 'webhook' && <WebhookForm trigger={trigger} />}
      {type === 'integration' && <EventForm trigger={trigger} />}
      <Folded title={t('Responsibility', 'Zuständigkeit')} spots={[trigger.at('responsibility')]}>
        <Text
          isLong
          spot={trigger.at('responsibility')}
          label={t('Which cases belong here', 'Welche Fälle hierher gehören')}
          hint={t(
            'A model skips the others before any step runs.',
            'Ein Modell überspringt die anderen, bevor ein Schritt läuft.',
          )}
        />
      </Folded>
    </>
  );
}
