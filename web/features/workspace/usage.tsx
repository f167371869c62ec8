import { useState } from 'react';
import { AgentSummary } from '../../../schemas/agents/agent.ts';
import { Usage } from '../../../schemas/credit/credit.ts';
import { useAll } from '../../api/queries.ts';
import { Select } from '../../ui/fields.tsx';
import { formatCount, formatEuros } from '../../ui/format.ts';
import { locale, t } from '../../ui/language.ts';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { useWorkflowNames } from '../runs/workflow-names.ts';
import styles from './credit.module.css';

const groups = { workflow: 'Workflow', member: t('Member', 'Mitglied'), model: t('Model', 'Modell') };
type Group = keyof typeof groups;

function shifted(month: string, months: number, day = 1): Date {
  const [year = 0, number = 1] = month.split('-').map(Number);
  return new Date(Date.UTC(year, number - 1 + months, day));
}

const dayOf = (date: Date) => date.toISOString().slice(0, 10);

/** Chats and the search are billed beside the workflows, under keys with a colon. */
function useBilledNames(): (key: string) => string {
  const { nameOf } = useWorkflowNames();
  const agents = useAll('/agents', AgentSummary).data ?? [];
  return (key) => {
    if (key === 'search:documents') return t('Search in documents', 'Suche in Dokumenten');
    if (key === 'chat:base') return 'Chat';
    if (!key.startsWith('chat:')) return nameOf(key);
    const agent = key.slice('chat:'.length);
    return `Chat: ${agents.find((each) => each.key === agent)?.name ?? agent}`;
  };
}

export function UsageOfMonth({ thisMonth }: { thisMonth: string }) {
  const [month, setMonth] = useState(thisMonth);
  const [by, setBy] = useState<Group>('workflow');
  const nameOf = useBilledNames();
  const days = Array.from({ length: shifted(month, 1, 0).getUTCDate() }, (_, index) =>
    dayOf(shifted(month, 0, index + 1)),
  );
  const range = { from: days[0], to: days.at(-1) };
  const [daily, grouped] = [
    useAll('/usage', Usage, { query: { ...range, by: 'day' } }),
    useAll('/usage', Usage, { query: { ...range, by } }),
  ];
  const months = Array.from({ length: 12 }, (_, back) => shifted(thisMonth, -back)).map(
    (first) =>
      [
        dayOf(first).slice(0, 7),
        first.toLocaleDateString(locale, { month: 'long', year: 'numeric', timeZone: 'UTC' }),
      ] as const,
  );
  return (
    <section className="stack">
      <div className="row apart">
        <h2>{t('Usage', 'Verbrauch')}</h2>
        <div className="row">
          <Select
            isLabelHidden
            label={t('Month', 'Monat')}
            value={month}
            onChange={setMonth}
            options={months}
          />
          <Select
            isLabelHidden
            label={t('Group by', 'Gruppieren nach')}
            value={by}
            onChange={setBy}
            options={Object.entries(groups) as [Group, string][]}
          />
        </div>
      </div>
      <Loaded
        query={daily}
        empty={
          <p className="panel soft">
            {t('No model was called in this month.', 'In diesem Monat wurde kein Modell aufgerufen.')}
          </p>
        }
      >
        {(sums) => (
          <>
            <Chart days={days} sums={sums} />
            <Loaded query={grouped}>
              {(rows) => (
                <Table
                  label={t('Usage', 'Verbrauch')}
                  items={rows.toSorted((a, b) => b.costEur - a.costEur)}
                  keyOf={(row) => row[by] ?? ''}
                  columns={[
                    {
                      title: groups[by],
                      cell: (row) =>
                        by === 'workflow' ? nameOf(row.workflow ?? '') : (row.memberName ?? row[by]),
                    },
                    { title: t('Calls', 'Aufrufe'), kind: 'number', cell: ({ calls }) => formatCount(calls) },
                    {
                      title: t('Tokens in', 'Eingabe-Token'),
                      kind: 'number',
                      isMinor: true,
                      cell: ({ inputTokens }) => formatCount(inputTokens),
                    },
                    {
                      title: t('Tokens out', 'Ausgabe-Token'),
                      kind: 'number',
                      isMinor: true,
                      cell: ({ outputTokens }) => formatCount(outputTokens),
                    },
                    {
                      title: t('Of that estimated', 'Davon geschätzt'),
                      kind: 'number',
                      isMinor: true,
                      cell: ({ estimatedEur }) => (estimatedEur > 0 ? formatEuros(estimatedEur) : '–'),
                    },
                    {
                      title: t('Cost', 'Kosten'),
                      kind: 'number',
                      cell: ({ costEur }) => formatEuros(costEur),
                    },
                  ]}
                />
              )}
            </Loaded>
          </>
        )}
      </Loaded>
    </section>
  );
}

/** Of the cost, or of the calls where the models cost nothing. */
function Chart({ days, sums }: { days: string[]; sums: Usage[] }) {
  const measure = sums.some(({ costEur }) => costEur > 0) ? 'costEur' : 'calls';
  const format = measure === 'costEur' ? formatEuros : formatCount;
  const most = Math.max(...sums.map((sum) => sum[measure]));
  const title =
    measure === 'costEur' ? t('Cost by day', 'Kosten je Tag') : t('Calls by day', 'Aufrufe je Tag');
  return (
    <figure className="panel stack tight">
      <figcaption className="soft">
        {t(`${title}, at most ${format(most)}`, `${title}, höchstens ${format(most)}`)}
      </figcaption>
      <ol className={styles.chart}>
        {days.map((day, index) => {
          const value = sums.find((sum) => sum.day === day)?.[measure] ?? 0;
          return (
            <li key={day} title={`${day}: ${format(value)}`}>
              <div
                role="img"
                aria-label={`${day}: ${format(value)}`}
                style={{ height: `${(value / most) * 100}%` }}
              />
              <span aria-hidden>{index % 5 === 4 || index === 0 ? index + 1 : ''}</span>
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
