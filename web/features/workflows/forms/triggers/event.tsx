import { ServiceView } from '../../../../../schemas/connections/connections.ts';
import { eventTitle } from '../../../../../schemas/waits/tool-titles.ts';
import { useAll } from '../../../../api/queries.ts';
import { language, t } from '../../../../ui/language.ts';
import { Loaded } from '../../../../ui/states.tsx';
import { Section } from '../parts/groups.tsx';
import { Choice } from '../parts/inputs.tsx';
import type { Spot } from '../parts/spot.ts';
import { Properties } from '../parts/value.tsx';

export function useEvents() {
  const { data, error, refetch } = useAll('/services', ServiceView);
  return { data: data?.flatMap(({ events }) => events), error, refetch };
}

export function EventForm({ trigger }: { trigger: Spot }) {
  const events = useEvents();
  const event = events.data?.find(({ name }) => name === trigger.at('event').text);
  return (
    <Loaded query={events}>
      {(all) => (
        <>
          <Choice
            spot={trigger.at('event')}
            label={t('Event', 'Ereignis')}
            hint={event?.description}
            options={all.map(({ name, hosting }) => [
              name,
              eventTitle(name, { language }) + (hosting === 'eu' ? ' · EU' : ''),
            ])}
            onChange={(name) => trigger.change({ event: name, input: undefined })}
            lossOf={() =>
              Object.keys(trigger.at('input').object).length > 0 &&
              t(
                'What you have set under "Which events count" will be removed.',
                'Was unter „Welche Ereignisse zählen“ steht, wird entfernt.',
              )
            }
          />
          {event && (
            <Section
              title={t('Which events count', 'Welche Ereignisse zählen')}
              spot={trigger.at('input')}
              hint={t('All, unless you narrow them.', 'Alle, wenn Sie nichts einschränken.')}
            >
              <Properties key={event.name} spot={trigger.at('input')} schema={event.input} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
