import { Inbox as InboxIcon, ListChecks } from 'lucide-react';
import { Route, Switch } from 'wouter';
import { InboxItem } from '../../../schemas/runs/waits.ts';
import { usePages } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { LinkButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { NotFound } from '../../ui/not-found.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { FirstSteps } from '../guide/first-steps.tsx';
import { Entry } from './entry.tsx';
import { HandoverPanel, useHandovers } from './handovers.tsx';
import { ItemList } from './list.tsx';
import { Review } from './review/review.tsx';

export default function Screens() {
  return (
    <Switch>
      <Route path="/inbox" component={Inbox} />
      <Route path="/inbox/review" component={Review} />
      <Route path="/inbox/:id">{({ id }) => <Entry key={id} id={id} />}</Route>
      <Route component={NotFound} />
    </Switch>
  );
}

function Inbox() {
  const query = usePages('/inbox', InboxItem, { refetchInterval: 5000 });
  const handovers = useHandovers().data ?? [];
  const onward = useSession().isBuilder ? (
    <LinkButton to="/examples">{t('Browse the examples', 'Beispiele ansehen')}</LinkButton>
  ) : (
    <LinkButton to="/workflows">{t('See what you can start', 'Ansehen, was Sie starten können')}</LinkButton>
  );
  const empty = (
    <Empty action={onward} icon={InboxIcon} title={t('Nothing waits for you', 'Nichts wartet auf Sie')}>
      {t(
        'Approvals, questions and interrupted runs appear here.',
        'Hier erscheinen Freigaben, Fragen und unterbrochene Läufe.',
      )}
    </Empty>
  );
  const approvals = query.data?.filter(({ type }) => type === 'approval') ?? [];
  const toReview = (approvals.length > 1 || query.hasNextPage) && (
    <LinkButton icon={ListChecks} to="/inbox/review">
      {t('Decide several', 'Mehrere entscheiden')}
    </LinkButton>
  );
  return (
    <Page title={t('Inbox', 'Eingang')} width="narrow" actions={toReview}>
      <FirstSteps />
      {handovers.map((handover) => (
        <HandoverPanel key={handover.id} handover={handover} />
      ))}
      <Loaded query={query} empty={handovers.length > 0 ? <></> : empty}>
        {(items) => <ItemList items={items} />}
      </Loaded>
      <More query={query} />
    </Page>
  );
}
