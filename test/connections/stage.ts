import { afterAll, beforeAll } from '@jest/globals';
import mongoose from 'mongoose';
import { FakePipedrive } from '../pipedrive/fake.ts';
import type { Client } from '../support/client.ts';
import { connectByOAuth } from '../support/connections.ts';
import { freePort, Instance } from '../support/instance.ts';
import { ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { Issuer } from './issuer.ts';

export const [apiToken, otherToken] = ['first-api-token-1234', 'other-api-token-5678'];

const step = (tool: string, input: object) => ({ id: 'call', kind: 'action', tool, input, approval: false });
const shared = {
  read: { steps: [step('pipedrive.get_deal', { id: 1 })] },
  write: { steps: [step('pipedrive.create_person', { name: 'Support' })] },
};

/** One instance, and a Pipedrive that takes keys and OAuth grants. */
export class Stage {
  readonly pipedrive = new FakePipedrive();
  readonly issuer = new Issuer();
  readonly peers: Instance[] = [];
  model!: ScriptedModel;
  instance!: Instance;
  database!: mongoose.mongo.MongoClient;

  constructor() {
    beforeAll(() => this.start());
    afterAll(() => this.stop());
  }

  /** A service account with both workflows installed. */
  async newMember(): Promise<Client & { id: string }> {
    const member = await this.instance.api.newMember();
    for (const key of Object.keys(shared)) await member.ok('PUT', `/workflows/${key}/installation`, {});
    return member;
  }

  /** A further process on the same servers. It executes the runs that are started through it. */
  async startPeer(changes: Record<string, string> = {}) {
    const rest = Object.entries(this.instance.environment).filter(
      ([name]) => !['PORT', 'STELLWERK_DATA'].includes(name),
    );
    const servers = {
      MONGODB_URI: this.instance.mongoUri,
      TEMPORAL_ADDRESS: this.instance.temporal.address,
    };
    const peer = await Instance.create({ ...Object.fromEntries(rest), ...servers, ...changes });
    this.peers.push(peer);
    return peer.boot();
  }

  byOAuth(member: Client) {
    return connectByOAuth(member, 'pipedrive', { consent: this.issuer.consent });
  }

  storedFor({ id }: { id: string }) {
    return this.database.db().collection('connections').findOne({ owner: id });
  }

  private async start() {
    const { pipedrive, issuer } = this;
    const PORT = String(await freePort());
    await Promise.all([pipedrive.start(), issuer.start(`http://127.0.0.1:${PORT}/oauth/callback`)]);
    pipedrive.userOfBearer = issuer.userOf;
    pipedrive.apiTokens.set(apiToken, 'sales@example.com').set(otherToken, 'other@example.com');
    pipedrive.add('deals', { title: 'Roof' });
    this.model = new ScriptedModel(await Service.start());
    this.instance = await Instance.start({
      PORT,
      ...pipedrive.environment,
      ...issuer.environment,
      ...this.model.environment,
      STELLWERK_ALLOW_HOSTS: `${pipedrive.host},${issuer.host}`,
      STELLWERK_SECRET: 'the first secret',
      STELLWERK_LOG_LEVEL: 'debug',
    });
    this.database = new mongoose.mongo.MongoClient(this.instance.mongoUri);
    for (const [key, definition] of Object.entries(shared))
      await this.instance.api.deploy({ access: 'workspace', ...definition }, key);
  }

  private async stop() {
    await Promise.all([
      this.database.close(),
      this.model.service.stop(),
      ...this.peers.map((peer) => peer.stop()),
    ]);
    await this.instance.stop();
    this.pipedrive.stop();
    this.issuer.stop();
  }
}
