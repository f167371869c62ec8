import { LinkButton } from './button.tsx';
import { t } from './language.ts';
import { Page } from './page.tsx';
import { Empty } from './states.tsx';

export function NotFound() {
  return (
    <Page title={t('Not found', 'Nicht gefunden')}>
      <Empty
        title={t(
          'There is no such page for you',
          'Diese Seite gibt es nicht, oder Sie haben keinen Zugriff darauf',
        )}
        action={<LinkButton to="/inbox">{t('To the inbox', 'Zum Eingang')}</LinkButton>}
      />
    </Page>
  );
}
