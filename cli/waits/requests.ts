import { route, type Api } from '../../client/api.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { AnswerRequest, DecisionRequest } from '../../schemas/runs/requests.ts';
import { InboxItem, Settled } from '../../schemas/runs/waits.ts';
import type { WaitAction } from '../../schemas/waits/description.ts';
import { bodyOf, routeOf } from '../../schemas/waits/sending.ts';

export async function fetchInbox(api: Api): Promise<InboxItem[]> {
  return (await api.list('/inbox', InboxItem)).items;
}

export function sendAction(api: Api, action: WaitAction, filled: JsonObject): Promise<Settled> {
  return api.call('POST', routeOf(action), Settled, { body: bodyOf(action, filled) });
}

export function sendDecision(api: Api, id: string, body: DecisionRequest): Promise<Settled> {
  return api.call('POST', route`/approvals/${id}`, Settled, { body });
}

export function sendAnswer(api: Api, id: string, body: AnswerRequest): Promise<Settled> {
  return api.call('POST', route`/questions/${id}`, Settled, { body });
}
