import { DateTime } from 'luxon';
import { useSearchParams } from 'wouter';
import { Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { shownZone } from '../../ui/time-zone.ts';
import styles from './insights.module.css';

const presets = [
  ['1', t('Today', 'Heute')],
  ['7', t('Last 7 days', 'Letzte 7 Tage')],
  ['30', t('Last 30 days', 'Letzte 30 Tage')],
  ['90', t('Last 90 days', 'Letzte 90 Tage')],
  ['365', t('Last 12 months', 'Letzte 12 Monate')],
] as const;

/** The first of so many days up to today. */
function firstOfLast(days: string): string {
  const today = DateTime.now().setZone(shownZone());
  return today.minus({ days: Number(days) - 1 }).toISODate() ?? '';
}

/** A year that is still being typed is no day yet. */
const isDay = (text: string) => /^[12]\d{3}-\d\d-\d\d$/.test(text);

/** The period is kept in the address, so that a link or a reload shows the same. An empty day leaves that end open. */
export function usePeriod() {
  const [search, setSearch] = useSearchParams();
  const typed = { from: search.get('from') ?? firstOfLast('30'), to: search.get('to') ?? '' };
  const days = Object.fromEntries(Object.entries(typed).filter(([, day]) => isDay(day)));
  return { typed, days, show: (period: typeof typed) => setSearch(period, { replace: true }) };
}

export function PeriodChoice({ typed, show }: ReturnType<typeof usePeriod>) {
  const { from, to } = typed;
  const preset = from === '' ? 'all' : presets.find(([days]) => firstOfLast(days) === from)?.[0];
  const chosen = to === '' ? preset : undefined;
  return (
    <div className={styles.period}>
      <Select<string>
        label={t('Period', 'Zeitraum')}
        value={chosen ?? ''}
        onChange={(days) => show({ from: days === 'all' ? '' : firstOfLast(days), to: '' })}
        options={[
          ...presets,
          ['all', t('All time', 'Gesamter Zeitraum')],
          ...(chosen ? [] : [['', t('Other', 'Anderer Zeitraum')] as const]),
        ]}
      />
      <TextInput
        type="date"
        label={t('From', 'Von')}
        value={from}
        onChange={(day) => show({ from: day, to })}
      />
      <TextInput type="date" label={t('To', 'Bis')} value={to} onChange={(day) => show({ from, to: day })} />
    </div>
  );
}
