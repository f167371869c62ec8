import type { RunCounts, Timeline } from '../../../schemas/runs/insights.ts';
import { RunStatus } from '../../../schemas/runs/run.ts';
import { statuses } from '../../content/status.tsx';
import { formatCount } from '../../ui/format.ts';
import { locale, t } from '../../ui/language.ts';
import { Table, type Column } from '../../ui/table.tsx';
import { shownZone } from '../../ui/time-zone.ts';
import styles from './insights.module.css';

type Interval = Timeline['intervals'][number];

const dayAndMonth = { day: 'numeric', month: 'short' } as const;
const units: Record<Timeline['unit'], [title: string, label: Intl.DateTimeFormatOptions]> = {
  hour: [t('Runs per hour', 'Läufe je Stunde'), { weekday: 'short', hour: '2-digit', minute: '2-digit' }],
  day: [t('Runs per day', 'Läufe je Tag'), dayAndMonth],
  week: [t('Runs per week', 'Läufe je Woche'), dayAndMonth],
  month: [t('Runs per month', 'Läufe je Monat'), { month: 'short', year: 'numeric' }],
  year: [t('Runs per year', 'Läufe je Jahr'), { year: 'numeric' }],
};

/** Trouble stands out at the top of a bar. */
const onTop: RunStatus[] = ['queued', 'running', 'waiting', 'interrupted', 'failed'];
export const stacked = [...RunStatus.options.filter((status) => !onTop.includes(status)), ...onTop];

/** In pixels. Across, all is placed in percent, so that the texts keep their size on a phone. */
const [plotHeight, labelsHeight] = [200, 24];
const mostLabels = 4;

const sumOf = (runs: RunCounts) => Object.values(runs).reduce((sum, count) => sum + count);

/** Round counts from 0 up to at least `most`. */
function ticksUpTo(most: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  const step = ([1, 2, 5].find((factor) => factor * power * 4 >= most) ?? 10) * power;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

export function Chart({ timeline: { unit, intervals } }: { timeline: Timeline }) {
  const [title, format] = units[unit];
  const labelOf = ({ start }: Interval) =>
    new Date(start).toLocaleString(locale, { ...format, timeZone: shownZone() });
  const ticks = ticksUpTo(Math.max(1, ...intervals.map(({ runs }) => sumOf(runs))));
  const heightOf = (count: number) => (count / (ticks.at(-1) ?? 1)) * plotHeight;
  // A few bars stay narrow.
  const slot = 100 / Math.max(intervals.length, 7);
  const labelEvery = Math.ceil(100 / slot / mostLabels);
  const shown = stacked.filter((status) => intervals.some(({ runs }) => runs[status] > 0));
  const columns: Column<Interval>[] = [
    { title: t('From', 'Ab'), cell: labelOf },
    ...shown.map((status) => ({
      title: statuses[status][0],
      kind: 'number' as const,
      cell: ({ runs }: Interval) => formatCount(runs[status]),
    })),
  ];

  function barOf(interval: Interval, index: number) {
    const parts = shown.filter((status) => interval.runs[status] > 0);
    const counts = parts.map((status) => `${statuses[status][0]}: ${formatCount(interval.runs[status])}`);
    const heights = parts.map((status) => heightOf(interval.runs[status]));
    return (
      <g key={interval.start}>
        <title>{[labelOf(interval), ...counts].join('\n')}</title>
        {parts.map((status, part) => (
          <rect
            key={status}
            data-status={status}
            x={`${(index + 0.15) * slot}%`}
            width={`${0.7 * slot}%`}
            y={heights.slice(0, part + 1).reduce((top, height) => top - height, plotHeight)}
            height={heights[part]}
          />
        ))}
        {index % labelEvery === 0 && (
          <text x={`${(index + 0.5) * slot}%`} y={plotHeight + labelsHeight - 4} textAnchor="middle">
            {labelOf(interval)}
          </text>
        )}
      </g>
    );
  }

  return (
    <>
      <h2>{title}</h2>
      <svg className={styles.chart} height={plotHeight + labelsHeight} role="img" aria-label={title}>
        {ticks.map((count) => (
          <g key={count} transform={`translate(0 ${plotHeight - heightOf(count)})`}>
            <line x2="100%" />
            <text x={-8} y={4} textAnchor="end">
              {formatCount(count)}
            </text>
          </g>
        ))}
        {intervals.map(barOf)}
      </svg>
      <details className={styles.figures}>
        <summary>{t('Show as a table', 'Als Tabelle zeigen')}</summary>
        <Table
          label={title}
          items={intervals.filter(({ runs }) => sumOf(runs) > 0)}
          columns={columns}
          keyOf={({ start }) => start}
        />
      </details>
    </>
  );
}
