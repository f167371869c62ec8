import { z } from 'zod';
import { Key } from '../../schemas/definitions/names.ts';
import { limits } from '../../schemas/limits.ts';
import type { Bot, BotRequest } from '../../schemas/msteams/bots.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findAgent } from '../../store/agents/agents.ts';
import { pageFrom } from '../../store/database.ts';
import { newId } from '../../store/ids.ts';
import { findBotsOf, removeBot, saveBot, type BotRecord } from '../../store/msteams/bots.ts';
import { removeLinks } from '../../store/msteams/links.ts';
import { invalid, notFound, parseOrRefuse, Refusal } from '../errors.ts';
import { residencyProblem } from '../models/residency.ts';
import type { CommonServices } from '../services.ts';
import { mayUseAgent, ownerOf, requireAdmin } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';

export const messagesPath = '/msteams/messages';

export const placeOfSecret = (bot: string): string => `msteams/${bot}`;

/** Why the workspace may not use the bot, if it may not. */
export function botResidencyProblem({ workspace, hosting }: Pick<BotRecord, 'workspace' | 'hosting'>) {
  return residencyProblem(workspace, phrase('This bot', 'Dieser Bot'), hosting);
}

function viewOf({ publicUrl }: CommonServices, bot: BotRecord): Bot {
  const { _id, key, agent, appId, tenantId, hosting, failure } = bot;
  return { key, agent, appId, tenantId, hosting, endpoint: `${publicUrl}${messagesPath}/${_id}`, failure };
}

function botsFor(admin: Member): Promise<BotRecord[]> {
  requireAdmin(admin);
  return findBotsOf(admin.workspace);
}

async function botFor(admin: Member, key: string): Promise<BotRecord> {
  const bot = (await botsFor(admin)).find((each) => each.key === key);
  if (!bot) throw notFound(phrase(`bot "${key}"`, `Der Bot „${key}“`));
  return bot;
}

async function checkSettings(admin: Member, { agent: key, hosting }: BotRequest): Promise<void> {
  const outside = await botResidencyProblem({ workspace: admin.workspace, hosting });
  if (outside)
    throw invalid([
      { path: 'hosting', message: phrase(`must be "eu". ${en(outside)}`, `muss „eu“ sein. ${de(outside)}`) },
    ]);
  if (key === null) return;
  const agent = await findAgent(admin.workspace, key);
  if (!agent || !mayUseAgent(admin, agent))
    throw invalid([
      {
        path: 'agent',
        message: phrase('is no agent that you can use', 'ist kein Agent, den Sie nutzen dürfen'),
      },
    ]);
}

export async function putBot(
  services: CommonServices,
  admin: Member,
  key: string,
  request: BotRequest,
): Promise<Bot> {
  const all = await botsFor(admin);
  parseOrRefuse(z.object({ key: Key }), { key });
  await checkSettings(admin, request);
  const { secret, ...settings } = request;
  const before = all.find((bot) => bot.key === key);
  if (!before && all.length >= limits.msTeamsBots)
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace has at most ${limits.msTeamsBots} bots.`,
        `Ein Arbeitsbereich kann höchstens ${limits.msTeamsBots} Bots haben.`,
      ),
    );
  // Members have linked their accounts to this app, and to no other.
  if (before && (before.appId !== settings.appId || before.tenantId !== settings.tenantId))
    throw new Refusal(
      'conflict',
      phrase(
        'A bot keeps its app and its tenant. Delete it, and set it up anew.',
        'App und Mandant eines Bots lassen sich nicht ändern. Löschen Sie ihn, und richten Sie ihn neu ein.',
      ),
    );
  const _id = before?._id ?? newId('bot');
  const sealedSecret = secret ? services.vault.seal(secret, placeOfSecret(_id)) : before?.sealedSecret;
  if (!sealedSecret)
    throw invalid([
      {
        path: 'secret',
        message: phrase('is required for a new bot', 'ist für einen neuen Bot erforderlich'),
      },
    ]);
  const bot = { _id, ...ownerOf(admin), key, ...settings, sealedSecret, failure: null };
  const details = { ...settings, hasNewSecret: !!secret };
  return (await audited(admin, { action: 'msteams_bot.saved', subject: key, details }, () => saveBot(bot)))
    ? viewOf(services, bot)
    : putBot(services, admin, key, request);
}

export async function getBots(services: CommonServices, admin: Member, query: PageQuery): Promise<Page<Bot>> {
  const all = (await botsFor(admin)).map((bot) => viewOf(services, bot));
  return pageFrom(all, query, ({ key }) => key);
}

export async function getBot(services: CommonServices, admin: Member, key: string): Promise<Bot> {
  return viewOf(services, await botFor(admin, key));
}

/** The conversations stay their members'. */
export async function deleteBot(admin: Member, key: string): Promise<void> {
  const { _id } = await botFor(admin, key);
  await audited(admin, { action: 'msteams_bot.deleted', subject: key }, async () => {
    await removeLinks({ bot: _id });
    await removeBot(_id);
  });
}
