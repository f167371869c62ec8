import { route, type Api } from '../../client/api.ts';
import type { DecisionRequest } from '../../schemas/runs/requests.ts';
import { InboxItem, Settled } from '../../schemas/runs/waits.ts';

export async function fetchInbox(api: Api): Promise<InboxItem[]> {
  return (await api.list('/inbox', InboxItem)).items;
}

export function sendDecision(api: Api, id: string, body: DecisionRequest): Promise<Settled> {
  return api.call('POST', route`/approvals/${id}`, Settled, { body });
}

export function sendAnswer(api: Api, id: string, answer: string): Promise<Settled> {
  return api.call('POST', route`/questions/${id}`, Settled, { body: { answer } });
}
