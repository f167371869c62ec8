import { useMemo, useState } from 'react';
import { readCron } from '../../../../../compiler/triggers/cron.ts';
import { timesOf } from '../../../../../compiler/triggers/times.ts';
import { TimeZone } from '../../../../../schemas/definitions/names.ts';
import { Select, TextInput } from '../../../../ui/fields.tsx';
import { locale, t } from '../../../../ui/language.ts';
import { withCurrent, type Options } from '../parts/inputs.tsx';
import styles from '../parts/parts.module.css';
import { useNotes } from '../parts/problems.tsx';
import type { Spot } from '../parts/spot.ts';
import { NextTimes, ZoneChoice } from '../parts/times.tsx';
import { cronOf, rhythmOf, usualRhythm, type Rhythm } from './rhythm.ts';

const paces = [
  ['minutes', t('Every few minutes', 'Alle paar Minuten')],
  ['hour', t('Every hour', 'Stündlich')],
  ['day', t('Every day', 'Täglich')],
  ['weekday', t('Monday to Friday', 'Montag bis Freitag')],
  ['week', t('Every week', 'Wöchentlich')],
  ['month', t('Every month', 'Monatlich')],
  ['cron', t('By a cron expression', 'Nach Cron-Ausdruck')],
] as const;

const numbers = (values: number[]): Options => values.map((value) => [String(value), String(value)]);
const range = (from: number, length: number) => numbers(Array.from({ length }, (_, index) => from + index));
// January 2024 began on a Monday.
const weekdays: Options = [1, 2, 3, 4, 5, 6, 7].map((day) => [
  String(day % 7),
  new Date(2024, 0, day).toLocaleDateString(locale, { weekday: 'long' }),
]);

function nextTimes(cron: string, timezone: string): number[] {
  if ('problem' in readCron(cron) || !TimeZone.safeParse(timezone).success) return [];
  const times = timesOf({ cron, timezone }, Date.now());
  return Array.from({ length: 5 }).flatMap(() => times.next().value ?? []);
}

export function ScheduleForm({ trigger, workflow }: { trigger: Spot; workflow: Spot }) {
  const cron = trigger.at('cron');
  const [wantsCron, setWantsCron] = useState(false);
  const rhythm = wantsCron ? undefined : rhythmOf(cron.text);
  const inherited = workflow.at('timezone').text || 'UTC';
  const zone = trigger.at('timezone').text || inherited;
  const times = useMemo(() => nextTimes(cron.text, zone), [cron.text, zone]);
  const notes = useNotes(
    cron,
    rhythm ? undefined : t('Minute, hour, day, month, weekday.', 'Minute, Stunde, Tag, Monat, Wochentag.'),
  );
  return (
    <>
      <Select
        label={t('Runs', 'Rhythmus')}
        {...(rhythm && notes)}
        options={paces}
        value={rhythm?.every ?? 'cron'}
        onChange={(every) => {
          setWantsCron(every === 'cron');
          if (every !== 'cron') cron.set(cronOf({ ...(rhythmOf(cron.text) ?? usualRhythm), every }));
        }}
      />
      {rhythm ? (
        <RhythmInputs rhythm={rhythm} onChange={(change) => cron.set(cronOf({ ...rhythm, ...change }))} />
      ) : (
        <TextInput
          label="Cron"
          {...notes}
          placeholder="30 8 * * mon-fri"
          spellCheck={false}
          value={cron.text}
          onFocus={() => setWantsCron(true)}
          onChange={cron.set}
        />
      )}
      <ZoneChoice
        spot={trigger.at('timezone')}
        label={t('Time zone', 'Zeitzone')}
        without={t(`As the workflow (${inherited})`, `Wie der Workflow (${inherited})`)}
      />
      {times.length > 0 && <NextTimes times={times} timeZone={zone} />}
    </>
  );
}

function RhythmInputs({ rhythm, onChange }: { rhythm: Rhythm; onChange: (change: Partial<Rhythm>) => void }) {
  const part = (key: Exclude<keyof Rhythm, 'every'>, label: string, options: Options, hint?: string) => (
    <Select
      {...{ label, hint }}
      options={withCurrent(options, rhythm[key])}
      value={rhythm[key]}
      onChange={(value) => onChange({ [key]: value })}
    />
  );
  if (rhythm.every === 'minutes')
    return part(
      'minutes',
      t('Minutes between runs', 'Minuten zwischen den Läufen'),
      numbers([1, 2, 5, 10, 15, 20, 30]),
    );
  if (rhythm.every === 'hour') return part('minute', t('At minute', 'Zur Minute'), range(0, 60));
  const skipped =
    Number(rhythm.day) > 28
      ? t('Months without this day are skipped.', 'Monate ohne diesen Tag entfallen.')
      : undefined;
  return (
    <>
      {rhythm.every === 'week' && part('weekday', t('Weekday', 'Wochentag'), weekdays)}
      {rhythm.every === 'month' &&
        part('day', t('Day of the month', 'Tag des Monats'), range(1, 31), skipped)}
      <div className={styles.pair}>
        {part('hour', t('Hour', 'Stunde'), range(0, 24))}
        {part('minute', t('Minute', 'Minute'), range(0, 60))}
      </div>
    </>
  );
}
