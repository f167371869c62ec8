import { useId } from 'react';
import { locale, t } from '../../../../ui/language.ts';
import { shownZone } from '../../../../ui/time-zone.ts';
import { Choice, type InputProps } from './inputs.tsx';
import styles from './parts.module.css';

const zones = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map(
  (zone) => [zone, zone] as const,
);

/** `without` names the zone that holds if none is chosen. */
export function ZoneChoice({ without, ...props }: InputProps & { without?: string }) {
  return without ? (
    <Choice {...props} options={[['', without], ...zones]} />
  ) : (
    <Choice {...props} fallback="UTC" options={zones} />
  );
}

export function NextTimes({
  times,
  timeZone = shownZone(),
}: {
  times: (number | string)[];
  timeZone?: string;
}) {
  const id = useId();
  const format = new Intl.DateTimeFormat(locale, {
    ...{ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
    ...{ hour: '2-digit', minute: '2-digit', timeZoneName: 'short', timeZone },
  });
  return (
    <div className="stack tight">
      <h3 id={id}>{t('Next times', 'Nächste Termine')}</h3>
      <ol aria-labelledby={id} className={styles.times}>
        {times.map((time) => (
          <li key={time}>{format.format(new Date(time))}</li>
        ))}
      </ol>
    </div>
  );
}
