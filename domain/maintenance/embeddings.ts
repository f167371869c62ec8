import { isEmbeddingDue } from '../../store/knowledge/documents.ts';
import { findWorkspacesThatEmbed } from '../../store/workspaces/workspaces.ts';
import type { Duty, Sweep } from '../duty.ts';
import { settingsOf } from '../workspaces/settings.ts';

const workspacesWithNewText: Sweep<string> = {
  name: "Starting a workspace's embeddings",
  async findDue() {
    const due = [];
    for (const workspace of await findWorkspacesThatEmbed()) {
      const { embeddingModel } = settingsOf(workspace);
      if (embeddingModel && (await isEmbeddingDue(workspace._id, embeddingModel))) due.push(workspace._id);
    }
    return due;
  },
  idOf: String,
  work: (workspace, { background }) => background.embedDocuments(workspace),
};

/**
 * Has documents embedded that lack vectors of their workspace's model. That follows from the records and the
 * setting, so no crash and no change of model can lose work.
 */
export const embeddings: Duty = { everyMs: 2000, sweeps: [workspacesWithNewText] };
