import type { Logger } from 'pino';
import type { Changes } from '../store/changes.ts';
import type { Accounts } from './accounts/accounts.ts';
import type { Background } from './background.ts';
import type { Mailer } from './mailer.ts';
import type { EnvironmentProvider } from './models/choice.ts';
import type { Outbound } from './outbound.ts';
import type { Executions } from './runs/executions.ts';
import type { TemporalSchedules } from './triggers/temporal-schedules.ts';
import type { Vault } from './vault.ts';

export interface CommonServices {
  executions: Executions;
  background: Background;
  /** Rejects if Temporal does not answer. */
  pingTemporal: () => Promise<unknown>;
  vault: Vault;
  log: Logger;
  outbound: Outbound;
  /** The operator's OAuth clients and addresses of services, by the name of their variable. */
  serviceSettings: Record<string, string>;
  /** How often an integration trigger asks its service. By default each event says. */
  pollSeconds?: number;
  environmentProvider?: EnvironmentProvider;
  mailer?: Mailer;
  /** The operator's key at Tavily, for the chats of members who have none. */
  search?: { key: string; isForAll: boolean };
  /** The address under which others reach this Stellwerk. */
  publicUrl: string;
}

export interface ApiServices extends CommonServices {
  changes: Changes;
  accounts: Accounts;
  maxMembers: number;
  /** The page of the namespace in the Temporal Web UI. */
  temporalUi?: string;
}

export interface WorkerServices extends CommonServices {
  schedules: TemporalSchedules;
  /** How long a run backs off by itself before it waits for a person. */
  patienceMs: number;
  /** Ended runs are deleted after this many days. By default they are kept. */
  retentionDays?: number;
  /** The same for entries of the audit log. */
  auditDays?: number;
}
