import { useQuery } from '@tanstack/react-query';
import { use } from 'react';
import { Draft } from '../../../../schemas/definitions/publishing.ts';
import { call, path } from '../../../api/client.ts';
import { t } from '../../../ui/language.ts';
import { Page } from '../../../ui/page.tsx';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { stepForms } from '../forms/steps/step.tsx';
import { DraftStore, unsavedDraft } from './draft-store.ts';
import { Editor } from './editor.tsx';

async function open(workflow: string): Promise<DraftStore | null> {
  const draft = await call('GET', path`/workflows/${workflow}`, Draft);
  return draft.source === undefined ? null : (unsavedDraft(workflow) ?? new DraftStore(draft));
}

export default function Builder({ workflow }: { workflow: string }) {
  use(stepForms);
  // Read once on each visit: from then on the store has the newest text.
  const query = useQuery({
    queryKey: ['builder', workflow],
    queryFn: () => open(workflow),
    gcTime: 0,
    staleTime: 'static',
  });
  if (query.data) return <Editor store={query.data} />;
  return (
    <Page title={workflow} back={{ to: '/workflows', label: 'Workflows' }}>
      <Loaded query={query}>
        {() => (
          <Empty
            title={t(
              'Only its author or an admin can change it',
              'Nur wer ihn erstellt hat oder Admin ist, kann ihn ändern',
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}
