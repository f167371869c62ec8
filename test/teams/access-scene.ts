import type { Run } from '../../schemas/runs/run.ts';
import { SdkServer } from '../mcp/servers.ts';
import { calls } from '../support/model.ts';
import type { World } from '../support/world.ts';
import type { Caller } from './access-table.ts';
import { changeCachedRecords, invited, signUp, type Person } from './people.ts';

/** In all that only its owner may see. */
export const privateText = 'for-the-owner-alone';
/** In a definition, which only its editors may see. */
export const definitionText = 'for-the-editors-alone';
/** In all that only the workspace may see. */
export const internalText = 'for-the-team-alone';

const form = { type: 'form', fields: { note: { type: 'text', required: false } } };
const agent = { id: 'think', kind: 'agent', instruction: 'Think.', questions: true };

/** One workspace with a member of each role, and a second one. */
export class Scene {
  people!: Record<Caller, Person>;
  workflow!: string;
  installedByAll!: string;
  waiting!: Run;
  private keys = 0;

  constructor(private readonly world: World) {}

  async setUp(): Promise<this> {
    const { api, instance } = this.world;
    const [stranger, user, developer, admin, owner] = await Promise.all([
      signUp(api.url),
      invited(api),
      invited(api),
      invited(api, 'admin'),
      invited(api),
    ]);
    this.people = { stranger, user, developer, admin, owner };
    // No route gives this role out.
    await changeCachedRecords(instance, (db) =>
      db
        .collection('workspaces')
        .updateOne(
          { 'members.id': owner.id },
          { $set: { 'members.$[each].role': 'developer' } },
          { arrayFilters: [{ 'each.id': { $in: [developer.id, owner.id] } }] },
        ),
    );
    await this.world.putErp({ order: { method: 'POST', path: '/orders', description: internalText } });
    this.workflow = await this.newWorkflow(form, {
      id: 'order',
      kind: 'action',
      tool: 'erp.order',
      input: { text: definitionText },
    });
    this.installedByAll = await this.newWorkflow();
    for (const person of [user, developer, admin])
      await person.ok('PUT', `/workflows/${this.installedByAll}/installation`);
    this.waiting = await this.newWaitingRun();
    await Promise.all([
      this.newRow(),
      this.newConnection(),
      this.newConversation(),
      this.newAgent(),
      this.newSkill(),
      this.newDocument('private'),
      this.newDocument('workspace'),
      this.adminPuts('/providers', { ...this.provider, name: internalText }),
    ]);
    return this;
  }

  get integration() {
    return { baseUrl: this.world.erp.url, tools: { list: { method: 'GET', path: '/list' } } };
  }

  readonly provider = { baseUrl: 'http://127.0.0.1:9/v1', models: [{ name: 'unused' }] };
  readonly connection = { service: 'tavily', fields: { apiKey: 'tvly-unused' } };

  get specification(): FormData {
    const paths = { '/list': { get: { operationId: 'list', responses: {} } } };
    const servers = [{ url: this.world.erp.url }];
    return this.upload(
      JSON.stringify({ openapi: '3.1.0', info: { title: 'Shop', version: '1' }, servers, paths }),
    );
  }

  mcpServer() {
    return { url: new SdkServer(this.world.erp, 'mcp', { search: {} }).url };
  }

  upload(text: string): FormData {
    const body = new FormData();
    body.append('file', new Blob([text]), 'file.yaml');
    return body;
  }

  newKey(): string {
    return `thing-${++this.keys}`;
  }

  async adminPuts(list: string, body: object): Promise<string> {
    const key = this.newKey();
    await this.people.admin.ok('PUT', `${list}/${key}`, body);
    return key;
  }

  newWorkflow(
    trigger: object = form,
    step: object = { id: 'end', kind: 'output', value: 'Done' },
  ): Promise<string> {
    return this.people.owner.deploy({ name: internalText, access: 'workspace', trigger, steps: [step] });
  }

  newWaitingRun(): Promise<Run> {
    return this.people.owner.run(this.workflow, { note: privateText });
  }

  async newFailedRun(): Promise<string> {
    return (await this.runStep({ id: 'end', kind: 'output', value: 'No', fail: true })).id;
  }

  async newInterruptedRun(): Promise<string> {
    this.world.model.script({ status: 402 });
    return (await this.runStep(agent)).id;
  }

  async newQuestion(): Promise<string> {
    this.world.model.script(calls('ask_user', { question: privateText }));
    return (await this.runStep(agent)).pending[0]!.id;
  }

  async newRow(): Promise<string> {
    const input = { table: 'notes', values: { text: internalText } };
    const step = { id: 'add', kind: 'action', tool: 'records.add', input, approval: false };
    const { fields } = await this.runStep({ ...step, fills: { row: '{{ result.id }}' } });
    return (fields.row as { value: string }).value;
  }

  async newAgent(): Promise<string> {
    const agent = { name: internalText, access: 'workspace', instruction: definitionText };
    return (await this.people.owner.ok('PUT', `/agents/${this.newKey()}`, agent)).key;
  }

  async newSkill(): Promise<string> {
    const skill = { description: internalText, access: 'library', text: internalText };
    return (await this.people.owner.ok('PUT', `/skills/${this.newKey()}`, skill)).key;
  }

  async newDocument(access: 'private' | 'workspace'): Promise<string> {
    const text = access === 'private' ? privateText : internalText;
    return (await this.people.owner.ok('PUT', `/documents/${this.newKey()}`, { access, title: text, text }))
      .key;
  }

  async newConversation(): Promise<string> {
    return (await this.people.owner.ok('POST', '/conversations', { title: privateText })).id;
  }

  async newCard(): Promise<string> {
    this.world.model.script(calls('workflow_for_the_team_alone', { note: privateText }));
    const path = `/conversations/${await this.newConversation()}/messages?wait=60`;
    return (await this.people.owner.ok('POST', path, { text: privateText, mentions: [this.workflow] }))
      .cards[0].id;
  }

  async newFile(): Promise<string> {
    return (await this.people.owner.ok('POST', '/files', this.upload(privateText))).id;
  }

  async newConnection(): Promise<string> {
    const key = this.newKey();
    await this.people.owner.ok('PUT', `/connections/${key}`, this.connection);
    return key;
  }

  private async runStep(step: object): Promise<Run> {
    return this.people.owner.run(await this.newWorkflow(form, step), { note: privateText });
  }
}
