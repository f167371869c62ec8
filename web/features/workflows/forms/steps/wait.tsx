import { useState } from 'react';
import { Select } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { ResultField } from '../parts/field-name.tsx';
import { Duration, Text } from '../parts/inputs.tsx';
import { StepLink } from '../parts/links.tsx';
import { Spot } from '../parts/spot.ts';
import { Template } from '../parts/template.tsx';

const timeKeys = ['until', 'seconds'];
const eventKeys = ['event', 'key', 'into', 'onTimeout'];

const has = (step: Spot, key: string) => step.at(key).value !== undefined;
const without = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, undefined]));

export function WaitForm({ step }: { step: Spot }) {
  // A choice shows its fields before any of them has a value.
  const [chosen, choose] = useState(timeKeys.find((key) => has(step, key)));
  const time = timeKeys.find((key) => has(step, key)) ?? chosen;
  const chooseTime = (next: string, dropped: string[]) => {
    choose(next || undefined);
    step.change(without([...timeKeys.filter((key) => key !== next), ...dropped]));
  };
  const isForEvent = eventKeys.some((key) => has(step, key));
  return (
    <>
      <Select
        label={t('Wait', 'Warten')}
        options={[
          ['seconds', t('For a while', 'Eine Weile')],
          ['until', t('Until a time', 'Bis zu einem Zeitpunkt')],
          ['event', t('For an event', 'Auf ein Ereignis')],
        ]}
        value={isForEvent ? 'event' : (time ?? 'seconds')}
        onChange={(next) => (next === 'event' ? step.change({ event: '' }) : chooseTime(next, eventKeys))}
      />
      {isForEvent ? (
        <>
          <EventFields step={step} />
          <Select
            label={t('Timeout', 'Frist')}
            options={[
              ['seconds', t('After a while', 'Nach einer Weile')],
              ['until', t('At a time', 'Zu einem Zeitpunkt')],
              ['', t('None', 'Keine')],
            ]}
            value={time ?? ''}
            onChange={(next) => chooseTime(next, next ? [] : ['onTimeout'])}
          />
          <TimeFields step={step} time={time} />
          {(time !== undefined || has(step, 'onTimeout')) && (
            <StepLink
              spot={step.at('onTimeout')}
              label={t('If it does not come in time', 'Wenn es nicht rechtzeitig eintrifft')}
              without={t('The step fails', 'Der Schritt schlägt fehl')}
            />
          )}
        </>
      ) : (
        <TimeFields step={step} time={time ?? 'seconds'} />
      )}
    </>
  );
}

function EventFields({ step }: { step: Spot }) {
  const event = step.at('event');
  return (
    <>
      <Text
        // An empty name stays in the step, so that the step is still a wait for an event.
        spot={new Spot(event.value, (name = '') => event.set(name), event.path)}
        label={t('Name of the event', 'Name des Ereignisses')}
        hint={t(
          'Such as "payment". A person sends it on the run’s page, another workflow with the tool events.send, or a program through the API.',
          'Etwa „zahlung“. Senden kann es eine Person auf der Seite des Laufs, ein anderer Workflow mit dem Werkzeug events.send oder ein Programm über die API.',
        )}
      />
      <Template
        spot={step.at('key')}
        label={t('Key', 'Schlüssel')}
        hint={t(
          'Which case it must be about, such as the invoice number. Letter case does not count.',
          'Um welchen Vorgang es gehen muss, etwa die Rechnungsnummer. Groß- und Kleinschreibung spielt keine Rolle.',
        )}
      />
      <ResultField spot={step.at('into')} label={t('Field for its data', 'Feld für seine Daten')} />
    </>
  );
}

function TimeFields({ step, time }: { step: Spot; time: string | undefined }) {
  return (
    <>
      {(time === 'seconds' || has(step, 'seconds')) && (
        <Duration spot={step.at('seconds')} label={t('Duration', 'Dauer')} />
      )}
      {time === 'until' && (
        <Template
          spot={step.at('until')}
          label={t('Until', 'Bis')}
          hint={t(
            "A field, or such as 2027-04-03 09:00, in the workflow's time zone.",
            'Ein Feld oder etwa 2027-04-03 09:00, in der Zeitzone des Workflows.',
          )}
        />
      )}
    </>
  );
}
