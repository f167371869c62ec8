import { Route, Switch } from 'wouter';
import { useSession } from '../../api/session.ts';
import { t } from '../../ui/language.ts';
import { NotFound } from '../../ui/not-found.tsx';
import { Page, Tabs } from '../../ui/page.tsx';
import { AuditLog } from './audit.tsx';
import { CreditAndUsage } from './credit.tsx';
import { Files } from './files.tsx';
import { Keys } from './keys.tsx';
import { Members } from './members.tsx';
import { Models } from './models.tsx';
import { Settings } from './settings.tsx';

const parts = [
  { to: '/workspace', title: t('Members', 'Mitglieder'), Part: Members },
  { to: '/workspace/credit', title: t('Credit', 'Guthaben'), Part: CreditAndUsage },
  { to: '/workspace/models', title: t('Models', 'Modelle'), Part: Models },
  { to: '/workspace/files', title: t('Files', 'Dateien'), Part: Files },
  { to: '/workspace/keys', title: t('API keys', 'API-Schlüssel'), Part: Keys },
  { to: '/workspace/audit', title: t('Audit log', 'Protokoll'), Part: AuditLog, isForAdmins: true },
  { to: '/workspace/settings', title: t('Settings', 'Einstellungen'), Part: Settings, isForAdmins: true },
];

export default function Screens() {
  const { isAdmin } = useSession();
  const shown = parts.filter(({ isForAdmins }) => isAdmin || !isForAdmins);
  return (
    <Switch>
      {shown.map(({ to, Part }) => (
        <Route key={to} path={to}>
          <Page title={t('Workspace', 'Arbeitsbereich')}>
            <Tabs
              label={t('Parts of the workspace', 'Seiten des Arbeitsbereichs')}
              tabs={shown.map((part) => [part.to, part.title] as const)}
            />
            <Part />
          </Page>
        </Route>
      ))}
      <Route component={NotFound} />
    </Switch>
  );
}
