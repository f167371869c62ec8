import { isTemplate } from '../../../../../compiler/templates/parse.ts';
import { escapeHidden } from '../../../../../schemas/hidden-text.ts';
import { stringifyJson, type Json } from '../../../../../schemas/json.ts';
import { read, t } from '../../../../ui/language.ts';
import type { Spot } from '../parts/spot.ts';
import { useTried } from './past-run.tsx';
import styles from './templates.module.css';

const mostCharacters = 400;

function excerptOf(value: Json | undefined): string {
  if (value === undefined) return t('(left out)', '(entfällt)');
  const text = typeof value === 'string' && value !== '' ? value : stringifyJson(value);
  return (
    escapeHidden(text.slice(0, mostCharacters).toWellFormed()) + (text.length > mostCharacters ? '…' : '')
  );
}

/** What a template gives for a past run. */
export function Preview({ spot, text }: { spot: Spot; text: string }) {
  const { tried, error } = useTried(spot, isTemplate(text) ? text : undefined);
  if (error)
    return <span className={styles.preview}>{t('No preview: ', 'Keine Vorschau: ') + error.message}</span>;
  if (!tried) return null;
  const [unknown, overwritten] = [tried.unknown.join(', '), tried.overwritten.join(', ')];
  const remarks = [
    unknown && t(`Not known for this run: ${unknown}.`, `Für diesen Lauf nicht bekannt: ${unknown}.`),
    overwritten && t(`With the latest value of ${overwritten}.`, `Mit dem letzten Wert von ${overwritten}.`),
  ].filter(Boolean);
  return (
    <span className={styles.preview}>
      {t(`Run #${tried.number}: `, `Lauf #${tried.number}: `)}
      {tried.error === undefined ? (
        <samp>{excerptOf(tried.value)}</samp>
      ) : (
        !unknown && <span className={styles.failure}>{read(tried.error)}</span>
      )}{' '}
      {remarks.join(' ')}
    </span>
  );
}
