import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { createEmulator, type Emulator } from 'emulate';
import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';
import { connectByKey } from '../support/connections.ts';
import { freePort, Instance } from '../support/instance.ts';
import { ScriptedModel } from '../support/model.ts';
import { Service, type Answer, type Received } from '../support/service.ts';
import { Dovecot } from './dovecot.ts';
import { Relay } from './relay.ts';
import { ImapTap } from './tap.ts';

export const slackToken = 'xoxb-test-token-1';
export const tavilyKey = 'tvly-test-key-1';

const slackMethods = [
  'auth.test',
  'chat.postMessage',
  ...['list', 'history', 'replies', 'open'].map((name) => `conversations.${name}`),
];

/** One instance, and the counterparts of mail, Slack, Tavily and the web, all on loopback. */
export class Stage {
  instance!: Instance;
  api!: Client;
  /** Serves web pages and Tavily's API, and stands before the Slack emulator. */
  front!: Service;
  /** It is allowed for integrations, and not for web pages. */
  inner!: Service;
  model!: ScriptedModel;
  relay!: Relay;
  dovecot!: Dovecot;
  tap!: ImapTap;
  private slack!: Emulator;

  constructor({ mailboxes = false, settings = {} }) {
    beforeAll(() => this.start(mailboxes, settings));
    beforeEach(() => {
      this.front.reset();
      this.inner.reset();
      this.relay.mails.length = 0;
      for (const name of slackMethods) this.front.on(`/api/${name}`, (request) => this.toSlack(request));
    });
    afterAll(async () => {
      await this.instance.stop();
      this.tap?.stop();
      await Promise.all([this.inner.stop(), this.model.service.stop()]);
      await Promise.all([this.front.stop(), this.relay.stop(), this.slack.close(), this.dovecot?.stop()]);
    });
  }

  async toSlack({ path, headers, text }: Pick<Received, 'path' | 'headers' | 'text'>): Promise<Answer> {
    const { authorization = '', 'content-type': type = '' } = headers;
    const init = { method: 'POST', headers: { authorization, 'content-type': type }, body: text };
    const response = await fetch(`http://127.0.0.1:${new URL(this.slack.url).port}${path}`, init);
    return { status: response.status, body: await response.json() };
  }

  /** Replaces the connection to this service. */
  async connect(service: string, fields: object) {
    await connectByKey(this.api, service, fields);
  }

  /** A workflow of one call without approval, whose output is the result. */
  deployCall(tool: string, input: object): Promise<string> {
    return this.api.deploy({
      steps: [
        {
          id: 'call',
          kind: 'action',
          tool,
          input,
          approval: false,
          fills: { got: '{{ result }}' },
          next: 'end',
        },
        { id: 'end', kind: 'output', value: '{{ got }}' },
      ],
    });
  }

  async run(tool: string, input: object): Promise<Run> {
    return this.api.run(await this.deployCall(tool, input));
  }

  // oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape of results themselves
  async call(tool: string, input: object): Promise<any> {
    const { status, output, error, interruption } = await this.run(tool, input);
    if (status !== 'completed') throw new Error(`${tool} is ${status}: ${(error ?? interruption)?.message}`);
    return output;
  }

  async failure(tool: string, input: object): Promise<string | undefined> {
    return (await this.run(tool, input)).error?.message;
  }

  private async start(mailboxes: boolean, settings: Record<string, string>): Promise<void> {
    [this.front, this.relay] = await Promise.all([Service.start(), Relay.start()]);
    this.inner = await Service.start();
    this.model = new ScriptedModel(await Service.start());
    if (mailboxes) {
      this.dovecot = await Dovecot.start();
      this.tap = await ImapTap.before(this.dovecot.plainPort);
    }
    const channels = ['invoices', 'crashes', 'long'].map((name) => ({ name }));
    const seed = { slack: { channels, users: [{ name: 'clerk' }], tokens: [{ token: slackToken }] } };
    this.slack = await createEmulator({
      service: 'slack',
      port: await freePort(),
      hostname: '127.0.0.1',
      seed,
    });
    const ports = [this.relay.port, this.dovecot?.tlsPort, this.tap?.port].filter(Boolean);
    this.instance = await Instance.start({
      STELLWERK_ALLOW_HOSTS: [
        'localhost',
        this.front.host,
        this.inner.host,
        ...ports.map((port) => `127.0.0.1:${port}`),
      ].join(),
      STELLWERK_ALLOW_WEB_HOSTS: `localhost,${this.front.host}`,
      // Empty, so that the product's defaults hold.
      STELLWERK_HOSTS_FOR: '',
      STELLWERK_MODEL_FOR: '',
      STELLWERK_OPEN_SIGN_UP: 'true',
      STELLWERK_MONITOR_PORT: String(await freePort()),
      TAVILY_API_KEY: 'tvly-of-the-operator',
      ...this.model.environment,
      STELLWERK_POLL_SECONDS: '1',
      STELLWERK_SLACK_URL: this.front.url,
      STELLWERK_TAVILY_URL: this.front.url,
      ...settings,
    });
    this.api = this.instance.api;
  }
}
