import { useSession } from '../../../api/session.ts';
import { locale, t } from '../../../ui/language.ts';
import { Amount, Choice, Text } from './parts/inputs.tsx';
import { Offered, offersForTitle } from './parts/offered.ts';
import styles from './parts/parts.module.css';
import { MemberPicks } from './parts/picks.tsx';
import type { Spot } from './parts/spot.ts';
import { Template } from './parts/template.tsx';
import { ZoneChoice } from './parts/times.tsx';
import { UndoOnForm } from './undo.tsx';

const languages = new Intl.DisplayNames(locale, { type: 'language', languageDisplay: 'standard' });
const locales = 'en en-GB en-US de-DE de-AT de-CH fr-FR it-IT es-ES pt-PT nl-NL pl-PL cs-CZ da-DK sv-SE'
  .split(' ')
  .map((tag) => [tag, languages.of(tag) ?? tag] as const);

export function SettingsForm({ workflow }: { workflow: Spot }) {
  const { me } = useSession();
  const [access, sharedWith] = [workflow.at('access'), workflow.at('sharedWith')];
  const ofSchedule = workflow.at('trigger').at('timezone').text;
  return (
    <>
      <Text spot={workflow.at('name')} label={t('Name', 'Name')} placeholder={workflow.at('key').text} />
      <Text
        isLong
        spot={workflow.at('description')}
        label={t('Description', 'Beschreibung')}
        hint={t(
          'For people, and for models that choose a workflow.',
          'Für Menschen und für Modelle, die einen Workflow wählen.',
        )}
      />
      <Offered value={offersForTitle(workflow.object)}>
        <Template
          spot={workflow.at('title')}
          label={t('Title of each run', 'Titel jedes Laufs')}
          placeholder={t('Invoice {{ number }}', 'Rechnung {{ nummer }}')}
          hint={t(
            'Names the run in lists and the inbox, as soon as these fields have values.',
            'Benennt den Lauf in Listen und im Eingang, sobald diese Felder Werte haben.',
          )}
        />
      </Offered>
      <div className={styles.section}>
        <Choice
          spot={access}
          label={t('Who can use it', 'Wer ihn nutzen kann')}
          hint={t('It takes effect when you publish.', 'Gilt ab dem Veröffentlichen.')}
          fallback="private"
          options={[
            ['private', t('You and named members', 'Sie und genannte Mitglieder')],
            ['workspace', t('All members can start it', 'Alle Mitglieder können ihn starten')],
            [
              'public',
              t('All members can start and read it', 'Alle Mitglieder können ihn starten und lesen'),
            ],
          ]}
        />
        {((access.text || 'private') === 'private' || sharedWith.list.length > 0) && (
          <MemberPicks spot={sharedWith} label={t('Shared with', 'Geteilt mit')} except={me.id} />
        )}
      </div>
      <div className={styles.section}>
        <ZoneChoice
          spot={workflow.at('timezone')}
          label={t('Time zone', 'Zeitzone')}
          without={ofSchedule && t(`As the schedule (${ofSchedule})`, `Wie der Zeitplan (${ofSchedule})`)}
          hint={t(
            'For dates in templates, rules and schedules.',
            'Für Datumsangaben in Vorlagen, Regeln und Zeitplänen.',
          )}
        />
        <Choice
          spot={workflow.at('locale')}
          label={t('Format of money and dates', 'Format von Beträgen und Datum')}
          fallback="en"
          options={locales}
        />
        <Amount
          spot={workflow.at('budgetEur')}
          label={t('Budget per run, in euros', 'Budget je Lauf, in Euro')}
          placeholder={t('No limit', 'Unbegrenzt')}
          hint={t(
            'The most that a run and its children may spend on models.',
            'So viel darf ein Lauf samt Unterläufen höchstens für Modelle ausgeben.',
          )}
        />
      </div>
      <UndoOnForm undoOn={workflow.at('undoOn')} />
    </>
  );
}
