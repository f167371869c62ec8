import { DateTime, IANAZone } from 'luxon';

export const deviceZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

let zone = deviceZone;

/** The zone in which the app shows times. It is the member's, so that the app agrees with their mails. */
export const shownZone = (): string => zone;

/** An older browser may not know a zone that the server accepts. */
export function showTimesIn(wanted = deviceZone): void {
  zone = IANAZone.isValidZone(wanted) ? wanted : deviceZone;
}

/** The instants of a span of days, with its last day in it. A year that is still being typed is no day yet. */
export function instantsOf(days: { from?: string; to?: string }): { from?: string; to?: string } {
  const instantOf = (day: string | undefined, time: string) => {
    const instant = DateTime.fromISO(`${day}T${time}`, { zone });
    return instant.year >= 1970 && instant.year < 9999 ? instant.toJSDate().toISOString() : undefined;
  };
  return { from: instantOf(days.from, '00:00:00'), to: instantOf(days.to, '23:59:59.999') };
}
