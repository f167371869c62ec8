import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { Account } from '../../schemas/accounts/accounts.ts';
import { Member } from '../../schemas/workspaces/members.ts';
import { showTimesIn } from '../ui/time-zone.ts';
import { call } from './client.ts';
import { alignPreferences } from './preferences.ts';
import { keepUnsentOf } from './unsent.ts';
import { currentWorkspace, enterWorkspace } from './workspace.ts';

/** The roles only decide what is shown. The server decides what is allowed. */
export interface Session {
  account: Account;
  me: Member;
  isAdmin: boolean;
  isBuilder: boolean;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSessionQuery() {
  return useQuery({
    queryKey: ['/account', 'session'],
    async queryFn(): Promise<Session> {
      const account = await call('GET', '/account', Account);
      keepUnsentOf(account.id);
      const workspace =
        account.workspaces.find(({ id }) => id === currentWorkspace()) ?? account.workspaces[0];
      if (workspace) enterWorkspace(workspace.id);
      const me = await alignPreferences(await call('GET', '/me', Member));
      showTimesIn(me.timezone);
      return { account, me, isAdmin: me.role === 'admin', isBuilder: me.role !== 'user' };
    },
  });
}

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('There is no session outside the app.');
  return session;
}
