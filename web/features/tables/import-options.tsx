import { own } from '../../../schemas/json.ts';
import type { ImportChoices, ImportResult } from '../../../schemas/records/import.ts';
import { Checkbox, Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { typeOptions } from './cells.tsx';
import styles from './tables.module.css';

interface OptionsProps {
  result: ImportResult;
  choices: ImportChoices;
  unique: string[];
  onChoose: (choices: ImportChoices) => void;
  onUnique: (columns: string[]) => void;
}

const asFileShows = ['', t('As the file shows', 'Aus der Datei erkennen')] as const;

/** Every answer to a problem of the file is here, so it opens when there is one. */
export function ImportOptions({ result, choices, unique, onChoose, onUnique }: OptionsProps) {
  const { columns, sheets, problems } = result;
  const set = (part: ImportChoices) => onChoose({ ...choices, ...part });
  const names = [...new Set([...columns.map(({ name }) => name), ...unique])];
  return (
    <>
      {sheets.length > 1 && (
        <Select
          label={t('Sheet', 'Blatt')}
          options={[['', t('Choose…', 'Auswählen …')], ...sheets.map((name) => [name, name] as const)]}
          value={choices.sheet ?? ''}
          onChange={(sheet) => onChoose({ sheet: sheet || undefined })}
        />
      )}
      {names.length > 0 && (
        <fieldset className={styles.unique}>
          <legend>
            {t(
              'Update the rows that have the same values in',
              'Zeilen aktualisieren, die dieselben Werte haben in',
            )}
          </legend>
          {names.map((name) => (
            <Checkbox
              key={name}
              label={name}
              value={unique.includes(name)}
              onChange={(isOn) =>
                onUnique(isOn ? [...unique, name] : unique.filter((other) => other !== name))
              }
            />
          ))}
        </fieldset>
      )}
      <details open={problems.length > 0 || Object.keys(choices).length > 0}>
        <summary>{t('How the file is read', 'Wie die Datei gelesen wird')}</summary>
        <div className={styles.choices}>
          {sheets.length === 0 && (
            <Select
              label={t('Encoding', 'Kodierung')}
              options={[
                ['', 'UTF-8'],
                ['windows-1252', t('windows-1252 (Western Europe)', 'windows-1252 (Westeuropa)')],
                ['windows-1250', t('windows-1250 (Central Europe)', 'windows-1250 (Mitteleuropa)')],
                ['macintosh', 'Macintosh'],
                ['utf-16le', 'UTF-16'],
              ]}
              value={choices.encoding ?? ''}
              onChange={(encoding) => set({ encoding: encoding || undefined })}
            />
          )}
          <TextInput
            type="number"
            min={1}
            label={t('Header row', 'Kopfzeile')}
            placeholder={asFileShows[1]}
            value={String(choices.headerRow ?? '')}
            onChange={(row) => set({ headerRow: Math.trunc(Math.abs(Number(row))) || undefined })}
          />
          <Select
            label={t('Decimal mark', 'Dezimalzeichen')}
            options={[
              asFileShows,
              [',', t('Comma: 1.234,50', 'Komma: 1.234,50')],
              ['.', t('Point: 1,234.50', 'Punkt: 1,234.50')],
            ]}
            value={choices.decimalMark ?? ''}
            onChange={(mark) => set({ decimalMark: mark || undefined })}
          />
          <Select
            label={t('Order of dates', 'Reihenfolge im Datum')}
            options={[
              asFileShows,
              ['dmy', t('Day first: 31/12', 'Tag zuerst: 31.12.')],
              ['mdy', t('Month first: 12/31', 'Monat zuerst: 12/31')],
            ]}
            value={choices.dateOrder ?? ''}
            onChange={(order) => set({ dateOrder: order || undefined })}
          />
          {columns.map(({ name, type }) => (
            <Select
              key={name}
              label={t(`Type of ${name}`, `Typ von ${name}`)}
              options={typeOptions}
              value={own(choices.types ?? {}, name) ?? type}
              onChange={(chosen) => set({ types: { ...choices.types, [name]: chosen } })}
            />
          ))}
        </div>
        <Checkbox
          label={t('Keep all rows below the header', 'Alle Zeilen unter der Kopfzeile übernehmen')}
          hint={t(
            'Also those that look like a total or a note.',
            'Auch solche, die wie eine Summe oder Anmerkung aussehen.',
          )}
          value={choices.keepAllRows ?? false}
          onChange={(keepAllRows) => set({ keepAllRows })}
        />
      </details>
    </>
  );
}
