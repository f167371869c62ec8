import { useState } from 'react';
import { putPreferences } from '../../api/preferences.ts';
import { useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { applyTheme, currentTheme } from '../../app/theme.ts';
import { Select } from '../../ui/fields.tsx';
import { language, switchLanguage, t } from '../../ui/language.ts';
import { Failed } from '../../ui/states.tsx';
import { deviceZone } from '../../ui/time-zone.ts';

export function Preferences() {
  const { timezone = deviceZone } = useSession().me;
  const [theme, setTheme] = useState(currentTheme);
  const save = useChange(putPreferences, '/account');
  const zones = new Set(['UTC', ...Intl.supportedValuesOf('timeZone'), timezone]);
  return (
    <section className="panel stack">
      <h2>{t('Language and display', 'Sprache und Anzeige')}</h2>
      <Select
        label={t('Language', 'Sprache')}
        hint={t(
          'On all your devices, in mails and in Teams.',
          'Auf all Ihren Geräten, in E-Mails und in Teams.',
        )}
        value={language}
        onChange={(chosen) => save.mutate({ language: chosen }, { onSuccess: () => switchLanguage(chosen) })}
        options={[
          ['en', 'English'],
          ['de', 'Deutsch'],
        ]}
      />
      <Select
        label={t('Time zone', 'Zeitzone')}
        hint={t(
          `For times in the app, in mails and in Teams. This device is set to ${deviceZone}.`,
          `Für Uhrzeiten in der App, in E-Mails und in Teams. Dieses Gerät ist auf ${deviceZone} eingestellt.`,
        )}
        value={timezone}
        onChange={(chosen) => save.mutate({ timezone: chosen })}
        options={[...zones].map((zone) => [zone, zone])}
      />
      <Select
        label={t('Appearance', 'Darstellung')}
        hint={t('In this browser.', 'In diesem Browser.')}
        value={theme}
        onChange={(chosen) => {
          applyTheme(chosen);
          setTheme(chosen);
        }}
        options={[
          ['system', t('As the system', 'Wie im System')],
          ['light', t('Light', 'Hell')],
          ['dark', t('Dark', 'Dunkel')],
        ]}
      />
      <Failed error={save.error} />
    </section>
  );
}
