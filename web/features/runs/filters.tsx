import { useSearchParams } from 'wouter';
import { RunStatus } from '../../../schemas/runs/run.ts';
import { statuses } from '../../content/status.tsx';
import { Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { SearchInput } from '../../ui/search-input.tsx';
import { instantsOf } from '../../ui/time-zone.ts';
import styles from './list.module.css';
import { useWorkflowNames } from './workflow-names.ts';

const names = ['q', 'workflow', 'status', 'version', 'from', 'to', 'cause', 'parent'] as const;
export type Filter = Partial<Record<(typeof names)[number], string>>;

/** The filter is kept in the address, so that a link or a reload shows the same runs. */
export function useFilter() {
  const [search, setSearch] = useSearchParams();
  const filter: Filter = Object.fromEntries(names.map((name) => [name, search.get(name) || undefined]));
  const query: Filter = {
    ...filter,
    status: RunStatus.safeParse(filter.status).data,
    version: /^[1-9]\d*$/.test(filter.version ?? '') ? filter.version : undefined,
    ...instantsOf(filter),
  };
  function show(change: Filter & { cursor?: string }, { replace = false } = {}) {
    const wanted = Object.entries({ ...filter, ...change });
    setSearch(
      wanted.flatMap(([name, value]) => (value ? [[name, value]] : [])),
      { replace },
    );
    document.getElementById('main')?.scrollTo(0, 0);
  }
  return { filter, query, cursor: search.get('cursor') || undefined, show };
}

export function Filters({ filter, show }: Pick<ReturnType<typeof useFilter>, 'filter' | 'show'>) {
  const { q = '', workflow, status = '', version = '', from = '', to = '', parent } = filter;
  const { keys, nameOf } = useWorkflowNames();
  const typing = (name: keyof Filter) => (text: string) => show({ [name]: text }, { replace: true });
  const anyStatus =
    (parent ?? q) ? t('Any status', 'Jeder Status') : t('All but skipped', 'Alle außer übersprungenen');
  return (
    <div className={styles.filters} role="search">
      <SearchInput
        label={t('Search', 'Suche')}
        placeholder={t('Number, word of the title, or a value', 'Nummer, Wort des Titels oder ein Wert')}
        value={q}
        onSearch={typing('q')}
      />
      <Select
        label="Workflow"
        value={workflow ?? ''}
        onChange={(key) => show({ workflow: key })}
        options={[
          ['', t('All workflows', 'Alle Workflows')],
          ...[...new Set(keys.concat(workflow ?? []))].map((key) => [key, nameOf(key)] as const),
        ]}
      />
      <Select
        label="Status"
        value={status}
        onChange={(chosen) => show({ status: chosen })}
        options={[['', anyStatus], ...RunStatus.options.map((each) => [each, statuses[each][0]] as const)]}
      />
      <TextInput type="date" label={t('From', 'Von')} value={from} onChange={typing('from')} />
      <TextInput type="date" label={t('To', 'Bis')} value={to} onChange={typing('to')} />
      <TextInput type="number" min={1} label="Version" value={version} onChange={typing('version')} />
    </div>
  );
}
