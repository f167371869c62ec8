import { loadWorkspace, type WorkspaceRecord } from '../store/workspaces/workspaces.ts';
import { GuardedClient } from '../tools/http/client.ts';
import type { OwnServers } from '../tools/http/guard/own-servers.ts';

/** The private hosts that the operator has allowed, each as `host` or `host:port`. */
export interface HostSettings {
  /** For addresses that a person has set up: integrations, MCP servers, mailboxes, providers and notices. */
  hosts: readonly string[];
  /** For addresses that a model, a template or a page chooses. */
  webHosts: readonly string[];
  /** Whether workspaces other than the first may reach them. */
  isForAll: boolean;
}

/** The only source of guarded clients. It gives none without a workspace, since that decides what may be reached. */
export class Outbound {
  private readonly first: GuardedClient;
  private readonly others: GuardedClient;

  constructor({ hosts, webHosts, isForAll }: HostSettings, ownServers: OwnServers) {
    const web = new GuardedClient(webHosts, { ownServers, setting: 'STELLWERK_ALLOW_WEB_HOSTS' });
    this.first = new GuardedClient(hosts, { ownServers, web });
    this.others = isForAll ? this.first : new GuardedClient([], { ownServers, setting: null });
  }

  clientOf(workspace: WorkspaceRecord): GuardedClient {
    return workspace.first ? this.first : this.others;
  }

  /** The same for the workspace of a member or a record. */
  async clientFor({ workspace }: { workspace: string }): Promise<GuardedClient> {
    return this.clientOf(await loadWorkspace(workspace));
  }
}
