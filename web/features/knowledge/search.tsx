import { useMutation } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { SearchResult } from '../../../schemas/knowledge/documents.ts';
import { call, path } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import styles from './knowledge.module.css';

export function SearchTrial() {
  const [query, setQuery] = useState('');
  const search = useMutation({
    mutationFn: () => call('POST', '/search', SearchResult, { body: { query } }),
  });
  const { items, notice } = search.data ?? {};
  return (
    <section className="stack">
      <h2>{t('Try a search', 'Suche ausprobieren')}</h2>
      <form
        role="search"
        className={styles.search}
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate();
        }}
      >
        <TextInput
          required
          isLabelHidden
          label={t('Question', 'Frage')}
          placeholder={t(
            'Ask, and see the sections that a model would get',
            'Fragen Sie, und sehen Sie die Abschnitte, die ein Modell bekäme',
          )}
          value={query}
          onChange={setQuery}
        />
        <Button type="submit" icon={Search} isBusy={search.isPending}>
          {t('Search', 'Suchen')}
        </Button>
      </form>
      <Failed error={search.error} />
      {notice && <Notice tone="warn">{read(notice)}</Notice>}
      <div className="stack" aria-live="polite">
        {items?.length === 0 && <p className="soft">{t('No section fits.', 'Kein Abschnitt passt.')}</p>}
        {items?.map(({ document, title, section, heading, text }) => (
          <article key={`${document} ${section}`} className="panel stack tight">
            <div className="row apart">
              <h3>
                <Link href={path`/knowledge/documents/${document}`}>{title}</Link>
                {heading && ` › ${heading}`}
              </h3>
              <span className="soft">
                {t('Section', 'Abschnitt')} {section + 1}
              </span>
            </div>
            <p className={styles.text}>{text}</p>
          </article>
        ))}
      </div>
    </section>
  );
}
