import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { Workspace, WorkspaceRequest } from '../../schemas/workspaces/workspace.ts';
import { changeWorkspace } from '../../store/workspaces/workspaces.ts';
import { invalid } from '../errors.ts';
import { ModelChoice } from '../models/choice.ts';
import type { ApiServices } from '../services.ts';
import { requireAdmin } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { loadSettings } from '../workspaces/settings.ts';

export async function getWorkspace({ maxMembers }: ApiServices, { workspace }: Member): Promise<Workspace> {
  return { id: workspace, ...(await loadSettings(workspace)), maxMembers };
}

/** What the request leaves out stays. */
export async function putWorkspace(
  services: ApiServices,
  admin: Member,
  request: WorkspaceRequest,
): Promise<Workspace> {
  requireAdmin(admin);
  for (const path of ['defaultModel', 'embeddingModel'] as const) {
    const name = request[path];
    if (!name) continue;
    const model = (await ModelChoice.of(admin.workspace, services.environmentProvider)).find(name);
    if (!model)
      throw invalid([
        {
          path,
          message: phrase("is none of this workspace's models", 'ist kein Modell dieses Arbeitsbereichs'),
        },
      ]);
    // By its full name, so that it cannot come to mean another provider's.
    request = { ...request, [path]: model.id };
  }
  await audited(admin, { action: 'workspace.changed', subject: admin.workspace, details: request }, () =>
    changeWorkspace(admin.workspace, ({ settings }) => ({ settings: { ...settings, ...request } })),
  );
  return getWorkspace(services, admin);
}
