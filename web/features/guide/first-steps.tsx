import { lazy, Suspense, useEffect } from 'react';
import { z } from 'zod';
import { pageOf } from '../../../schemas/paging.ts';
import { useGet } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { useRemembered } from './memory.ts';

// It brings the examples along, which most visits of the inbox do not need.
const Guide = lazy(() => import('./guide.tsx'));

const AnyRuns = pageOf(z.unknown());

/** The guide begins for an admin who has no run yet, and then stays until it is closed. */
export function FirstSteps() {
  const { isAdmin } = useSession();
  const [[hasBegun, begin], [isClosed, close]] = [useRemembered('begun'), useRemembered('closed')];
  const mayBegin = isAdmin && !hasBegun;
  const isNew = useGet('/runs', AnyRuns, { query: { limit: 1 }, enabled: mayBegin }).data?.items.length === 0;
  useEffect(() => {
    if (mayBegin && isNew) begin();
  });
  return <Suspense>{isAdmin && hasBegun && !isClosed && <Guide onClose={close} />}</Suspense>;
}
