import { fingerprint } from '../../engine/fingerprint.ts';
import { isAtWork } from '../../engine/status.ts';
import { stopDescendants, stopRun } from '../../engine/stopping.ts';
import type { MessageRequest, Said } from '../../schemas/chat/conversations.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { touchConversation } from '../../store/chat/conversations.ts';
import { findNewestReply, hasReplyTo } from '../../store/chat/replies.ts';
import { createRun } from '../../store/runs/creation.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { invalid, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import { cancelRun } from '../runs/control.ts';
import { factsOfStartedRun } from '../runs/facts.ts';
import { inBackground } from '../runs/in-background.ts';
import { launch } from '../runs/launch.ts';
import { findUnsettledWrite } from '../runs/unsettled.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { ownConversation } from './conversations.ts';
import { permittedVersion } from './menu.ts';
import { planReply } from './plans.ts';

const titleCharacters = 80;

async function readMessage(member: Member, { text, mentions, files }: MessageRequest): Promise<Said> {
  const found = await Promise.all(
    files.map((file) => findOwnFile(member, typeof file === 'string' ? file : file.id)),
  );
  const startable = await Promise.all(mentions.map((key) => permittedVersion(member, { key })));
  const missing = (list: string, items: unknown[], message: Phrase): Problem[] =>
    items.flatMap((item, index) => (item ? [] : { path: `${list}[${index}]`, message }));
  const problems = [
    ...missing(
      'mentions',
      startable,
      phrase(
        'is no workflow that you can start from a chat',
        'ist kein Workflow, den Sie aus einem Chat starten können',
      ),
    ),
    ...missing(
      'files',
      found,
      phrase(
        'needs the id of a file that you uploaded with POST /files',
        'ist keine Datei, die Sie hochgeladen haben',
      ),
    ),
  ];
  if (problems.length) throw invalid(problems);
  return { text, mentions, files: found.filter((file) => file !== undefined) };
}

/** A reply that only waits gives way: its approval lapses, and its cards and their runs stay. False if it moved. */
async function setAside({ executions, log }: ApiServices, reply: RunRecord): Promise<boolean> {
  if (isAtWork(reply.status))
    throw new Refusal(
      'conflict',
      phrase(
        'The reply to your last message is still being written. Wait for it, or stop it.',
        'Die Antwort auf Ihre letzte Nachricht wird noch geschrieben. Warten Sie darauf, oder stoppen Sie sie.',
      ),
    );
  if (await findUnsettledWrite(reply))
    throw new Refusal(
      'conflict',
      phrase(
        `It is not known whether a write took effect. Resume ${reply._id} with its outcome, or stop the reply.`,
        `Ob ein Schreibzugriff angekommen ist, ist noch offen. Klären Sie das in der Antwort (${reply._id}), oder stoppen Sie sie.`,
      ),
    );
  if (!(await stopRun(storedRuns, reply))) return false;
  // The approval of a subagent lapses at the same time.
  await stopDescendants(storedRuns, { _id: reply._id, status: 'cancelled' });
  inBackground(log, reply._id, executions.cancel(reply._id));
  return true;
}

function newestFiles(files: FileRef[]): FileRef[] {
  const distinct = files.filter((file, index) => files.findLastIndex(({ id }) => id === file.id) === index);
  return distinct.slice(-limits.filesPerConversation);
}

function titleOf({ text, files, mentions }: Said): string {
  const words = (text || [...mentions, ...files.map(({ name }) => name)].join(', ')).replace(/\s+/g, ' ');
  return Array.from(words.slice(0, 2 * titleCharacters))
    .slice(0, titleCharacters)
    .join('');
}

/** Once this returns, the message is in MongoDB and will be answered. False for a repeated `idempotencyKey`. */
export async function postMessage(
  services: ApiServices,
  member: Member,
  id: string,
  { idempotencyKey, ...message }: MessageRequest & { idempotencyKey?: string },
): Promise<boolean> {
  const conversation = await ownConversation(member, id);
  const request = idempotencyKey && fingerprint(idempotencyKey);
  for (;;) {
    const last = await findNewestReply(id);
    // After that read, so that a twin of this request is either seen here or meets this one at the same index.
    if (request && (await hasReplyTo(id, request))) return false;
    const said = await readMessage(member, message);
    const mentions = [...new Set([...(last?.chat?.mentions ?? []), ...said.mentions])];
    if (mentions.length > limits.workflowsPerChat)
      throw invalid([
        {
          path: 'mentions',
          message: phrase(
            `a conversation has at most ${limits.workflowsPerChat}`,
            `eine Unterhaltung kann höchstens ${limits.workflowsPerChat} haben`,
          ),
        },
      ]);
    const files = newestFiles([...(last && !last.deleted ? last.files : []), ...said.files]);
    const plan = await planReply(services, { member, conversation, mentions, hasFiles: files.length > 0 });
    if (last && !hasEnded(last.status) && !(await setAside(services, last))) continue;

    const index = (last?.chat?.index ?? 0) + 1;
    const { run, isNew } = await createRun({
      ...ownerOf(member),
      viewers: [],
      facts: factsOfStartedRun(services, member),
      plan,
      version: null,
      input: said,
      fields: {},
      files,
      // Of two messages at once, one gets this place.
      idempotencyKey: fingerprint([id, index]),
      chat: { conversation: id, index, mentions, request },
    });
    if (!isNew) continue;
    launch(services, run);
    await touchConversation(id, conversation.title ? {} : { title: titleOf(said) });
    return true;
  }
}

/** No further model call or write begins. A workflow that was started goes on. */
export async function stopReply(services: ApiServices, member: Member, id: string): Promise<void> {
  await ownConversation(member, id);
  const reply = await findNewestReply(id);
  if (!reply || hasEnded(reply.status)) return;
  await cancelRun(services, member, reply._id).catch((error: unknown) => {
    // It has just ended by itself.
    if (!(error instanceof Refusal && error.kind === 'conflict')) throw error;
  });
}
