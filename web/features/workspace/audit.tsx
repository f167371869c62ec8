import { Download, ScrollText } from 'lucide-react';
import { useState } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { describeAction } from '../../../schemas/workspaces/audit-actions.ts';
import { AuditEntry, describeSubject } from '../../../schemas/workspaces/audit.ts';
import { send } from '../../api/client.ts';
import { saveAs } from '../../api/files.ts';
import { useChange, usePages } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Select, TextInput } from '../../ui/fields.tsx';
import { formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Empty, Failed, Loaded, More } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { instantsOf } from '../../ui/time-zone.ts';
import { useWorkflowNames } from '../runs/workflow-names.ts';
import { AuditDetails } from './audit-details.tsx';
import { useMembers } from './use-members.ts';

const all = ['', t('All', 'Alle')] as const;
const topics = [
  all,
  ['approval.*', t('Approvals', 'Freigaben')],
  ['question.*', t('Answers', 'Antworten')],
  ['event.*', t('Sent events', 'Gesendete Ereignisse')],
  ['absence.*', t('Absences', 'Abwesenheiten')],
  ['run.*', t('Runs', 'Läufe')],
  ['workflow.*', 'Workflows'],
  ['installation.*', t('Installations', 'Installationen')],
  ['member.*', t('Members', 'Mitglieder')],
  ['connection.*', t('Connections', 'Verbindungen')],
  ['key.*', t('API keys', 'API-Schlüssel')],
  ['credit.*', t('Credit', 'Guthaben')],
] as const;

/** By a name, where the entry's subject is only an id or a key. */
function subjectOf(entry: AuditEntry, nameOfWorkflow: (key: string) => string): string {
  const { action, subject, details } = entry;
  if (/^(?:workflow|installation)\./.test(action)) return nameOfWorkflow(subject);
  if (/^(?:key|event)\./.test(action) && typeof details.name === 'string') return details.name;
  // The action says all there is to say about these.
  return /^(?:credit|workspace|handover)\./.test(action) ? '' : describeSubject(entry, nameOfWorkflow);
}

export function AuditLog() {
  const [filter, setFilter] = useState({ member: '', action: '', from: '', to: '' });
  const [shown, setShown] = useState<AuditEntry>();
  const wanted = { ...filter, ...instantsOf(filter) };
  const query = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value));
  const entries = usePages('/audit', AuditEntry, { query });
  const members = useMembers().data?.map(({ id, name }) => [id, name] as const) ?? [];
  const { nameOf } = useWorkflowNames();
  const download = useChange(async () =>
    saveAs('audit.csv', await (await send('GET', '/audit/export', { query })).blob()),
  );
  const bound = (name: keyof typeof filter) => ({
    value: filter[name],
    onChange: (value: string) => setFilter({ ...filter, [name]: value }),
  });
  return (
    <>
      <div className="row apart">
        <div className="row">
          <Select label={t('Who', 'Wer')} options={[all, ...members]} {...bound('member')} />
          <Select label={t('What', 'Was')} options={topics} {...bound('action')} />
          <TextInput type="date" label={t('From', 'Von')} {...bound('from')} />
          <TextInput type="date" label={t('To', 'Bis')} {...bound('to')} />
        </div>
        <Button icon={Download} isBusy={download.isPending} onClick={() => download.mutate()}>
          {t('Export as CSV', 'Als CSV exportieren')}
        </Button>
      </div>
      <Failed error={download.error} />
      <Loaded query={entries} empty={<Empty icon={ScrollText} title={t('No entries', 'Keine Einträge')} />}>
        {(items) => (
          <Table
            label={t('Audit log', 'Protokoll')}
            items={items}
            keyOf={({ id }) => id}
            columns={[
              { title: t('When', 'Wann'), cell: ({ at }) => <time dateTime={at}>{formatTime(at)}</time> },
              {
                title: t('Who', 'Wer'),
                cell: ({ actor, unverified }) => (
                  <>
                    {actor}{' '}
                    {unverified && (
                      <Badge tone="warn">{t('Unverified email', 'Adresse nicht bestätigt')}</Badge>
                    )}
                  </>
                ),
              },
              {
                title: t('What', 'Was'),
                cell: ({ action, confirmed }) => (
                  <>
                    {read(describeAction(action))}{' '}
                    {!confirmed && <Badge tone="warn">{t('Unconfirmed', 'Unbestätigt')}</Badge>}
                  </>
                ),
              },
              { title: t('Concerns', 'Betrifft'), cell: (entry) => escapeHidden(subjectOf(entry, nameOf)) },
              {
                title: 'Details',
                kind: 'actions',
                cell: (entry) => (
                  <Button look="quiet" onClick={() => setShown(entry)}>
                    Details
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <More query={entries} />
      {shown && (
        <Dialog title={read(describeAction(shown.action))} onClose={() => setShown(undefined)}>
          {Object.keys(shown.details).length > 0 && <AuditDetails entry={shown} />}
          <p className="soft">
            {t('In the export', 'Im Export')}: <code>{shown.action}</code>,{' '}
            <code>{escapeHidden(shown.names?.[shown.subject] ?? shown.subject)}</code>
          </p>
        </Dialog>
      )}
    </>
  );
}
