import { expect, test } from '@jest/globals';
import { runProbes } from '../../domain/models/check/run.ts';
import type { ModelFault } from '../../llm/faults.ts';
import { localize } from '../../schemas/localize.ts';
import { ProviderCheck } from '../../schemas/models/check.ts';
import type { Language } from '../../schemas/phrase.ts';
import { calls, says } from '../support/model.ts';
import { responds } from '../support/responses.ts';
import type { Answer } from '../support/service.ts';
import { capableModel } from './capable-model.ts';
import { anyServer, modelAt, openAi, refusal, type Body } from './support.ts';

/** The findings other than `works`, for a capable model with one flaw. */
async function check(flaw: (body: Body) => Answer | false | undefined) {
  const answer = (body: Body) => flaw(body) || capableModel(body);
  const servers = { chat: modelAt(anyServer, answer), responses: modelAt(openAi, answer) };
  const { ok, results } = await runProbes(
    ({ api = 'chat', ...question }) => servers[api].complete(question).catch((fault: ModelFault) => fault),
    'chat',
  );
  return [
    ok,
    ...results.flatMap(({ finding }) => (finding === 'works' || finding === 'not_tried' ? [] : finding)),
  ];
}

const has = (body: Body, text: string) => JSON.stringify(body).includes(text);
const counted = (body: Body, usage?: object): Answer => ({
  body: { ...(capableModel(body) as Body).body, usage },
});

test('a capable model passes every probe', async () => {
  expect(await check(() => false)).toEqual([true]);
});

test.each<[string, boolean, Parameters<typeof check>[0]]>([
  ['no_model', false, () => refusal(401, 'Incorrect API key')],
  [
    'needs_responses',
    false,
    ({ input }) => (input ? responds([]) : refusal(400, 'Use /v1/responses for tools.')),
  ],
  ['refused', false, () => refusal(400, 'tiny does not support tools')],
  ['no_call', false, ({ tools }) => tools && says({ content: 'I cannot know.' })],
  ['answer_cut_off', false, ({ tools }) => tools && says({}, 'length')],
  [
    'only_forced_call',
    true,
    (body) => body.tools && !body.tool_choice && body.messages.length === 2 && says({ content: 'Hm.' }),
  ],
  ['wrong_arguments', false, (body) => body.tools && body.messages.length === 2 && calls('find_order', {})],
  ['result_ignored', false, (body) => has(body, 'trackingNumber') && says({ content: 'It is 12.' })],
  ['out_of_time', false, (body) => has(body, 'trackingNumber') && 'hold'],
  ['out_of_time', false, (body) => (body.tool_choice ? 'hold' : says({ content: 'Hm.' }))],
  ['not_streamed', true, ({ stream }) => stream && says({ content: 'One two' })],
  ['blind', true, (body) => has(body, 'image_url') && refusal(400, 'Images are not supported.')],
  ['picture_misread', true, (body) => has(body, 'image_url') && says({ content: 'Red and blue' })],
  ['no_counts', true, (body) => !body.stream && counted(body)],
  ['prompt_cut', false, (body) => has(body, 'door code') && counted(body, { prompt_tokens: 4096 })],
  ['small_context', true, (body) => has(body, 'door code') && refusal(400, 'prompt is too long')],
  ['beginning_missed', true, (body) => has(body, 'door code') && says({ content: 'There is none.' })],
])('the check finds %s', async (finding, ok, flaw) => {
  expect(await check(flaw)).toEqual([ok, finding]);
});

test("a finding is in its reader's language, and quotes the server as it is", async () => {
  const server = modelAt(anyServer, () => refusal(401, 'Incorrect API key'));
  const { results } = await runProbes(
    (question) => server.complete(question).catch((fault: ModelFault) => fault),
    'chat',
  );
  const firstIn = (language: Language) => localize(ProviderCheck.shape.results, results, language)[0];
  expect(firstIn('en')).toMatchObject({
    message: expect.stringContaining('The model cannot be used.'),
    detail: "the model's server answered 401: Incorrect API key",
  });
  expect(firstIn('de')).toMatchObject({
    message: expect.stringContaining('Das Modell ist nicht nutzbar.'),
    detail: 'der Server des Modells hat mit 401 geantwortet: Incorrect API key',
  });
});
