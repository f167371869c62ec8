import { DateTime } from 'luxon';
import { locale, t } from './language.ts';
import { deviceZone, shownZone } from './time-zone.ts';

const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto', style: 'short' });
const units = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

const unitFor = (seconds: number) => units.find(([, size]) => Math.abs(seconds) >= size) ?? units[3];

/** Names the zone where the device's clock shows another time, as on a journey. */
export function formatTime(instant: string): string {
  const time = DateTime.fromISO(instant, { zone: shownZone(), locale });
  const written = time.toLocaleString({ dateStyle: 'medium', timeStyle: 'short' });
  return time.offset === time.setZone(deviceZone).offset ? written : `${written} ${time.toFormat('ZZZZ')}`;
}

/** With every digit. A German reader would take the decimal 1.428 for a thousand times as much. */
export function formatExactly(number: number | bigint): string {
  return String(number).replace('.', t('.', ','));
}

/** Such as "5 min. ago". Beyond a week, the date. */
export function formatAgo(instant: string): string {
  const seconds = (Date.parse(instant) - Date.now()) / 1000;
  if (Math.abs(seconds) > 7 * 86_400) return formatTime(instant);
  const [unit, size] = unitFor(seconds);
  return relative.format(unit === 'second' ? 0 : Math.round(seconds / size), unit);
}

export function formatDuration(seconds: number): string {
  const [unit, size] = unitFor(seconds);
  return (seconds / size).toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}

/** A model call often costs less than a cent. */
export function formatEuros(euros: number): string {
  const maximumFractionDigits = euros > 0 && euros < 0.01 ? 6 : euros < 1 ? 4 : 2;
  return euros.toLocaleString(locale, { style: 'currency', currency: 'EUR', maximumFractionDigits });
}

export const formatCount = (count: number): string => count.toLocaleString(locale);

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes < 1e6 ? ['kilobyte', Math.ceil(bytes / 1e3)] : ['megabyte', bytes / 1e6];
  return size.toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}
