import { internalText, type Scene } from './access-scene.ts';
import { newEmail } from './people.ts';

/** `owner` is a developer who made the scene's things. `stranger` is the admin of a second workspace. */
export const callers = ['stranger', 'user', 'developer', 'admin', 'owner'] as const;
export type Caller = (typeof callers)[number];

export interface Request {
  /** For the parameters in the path, in order. */
  at?: string[];
  query?: string;
  body?: unknown;
}

interface Rule {
  /** All others must be refused. */
  allowed: readonly Caller[];
  /** Makes what the request needs, anew for each one that succeeds. */
  request?: (scene: Scene) => Request | Promise<Request>;
  /** What the allowed get, where the scene lacks what a success needs. */
  status?: number;
}

const members = ['user', 'developer', 'admin', 'owner'] as const;
const builders = ['developer', 'admin', 'owner'] as const;
const editors = ['admin', 'owner'] as const;
const admin = ['admin'] as const;
const owner = ['owner'] as const;
/** The route names nothing of the scene, so the stranger acts in their own workspace. */
const inAnyWorkspace = (allowed: readonly Caller[]) => ['stranger', ...allowed] as const;
const everyone = inAnyWorkspace(members);
const anyBuilder = inAnyWorkspace(builders);
const anyAdmin = inAnyWorkspace(admin);

const at =
  (make: (scene: Scene) => string | Promise<string>, body?: unknown) =>
  async (scene: Scene): Promise<Request> => ({ at: [await make(scene)], body });
const sending = (body: unknown) => () => ({ body });

const workflow = at((scene) => scene.workflow);
const waitingRun = at((scene) => scene.waiting.id);
const conversation = at((scene) => scene.newConversation());
const mcpServer = at((scene) => scene.adminPuts('/mcp-servers', scene.mcpServer()));
const knowledge = at((scene) => scene.adminPuts('/knowledge', { text: internalText }));
const newKey = (scene: Scene) => scene.newKey();
const oneCase = {
  workflows: [{ key: 'one', trigger: { type: 'manual' }, steps: [{ id: 'end', kind: 'output', value: 1 }] }],
  cases: [
    {
      format: 1,
      workflow: 'one',
      run: '',
      number: 1,
      trigger: {},
      steps: [],
      end: { at: '2027-01-01T00:00:00Z', status: 'completed' },
    },
  ],
};
const rehearsal = at(
  async ({ people }) => (await people.owner.ok('POST', '/rehearsals?wait=30', oneCase)).id,
);
const guid = '00000000-1111-2222-3333-444444444444';
const bot = { appId: guid, tenantId: guid, secret: 'unused' };

/** Who may call each route of the API. A route that is missing here fails the test. */
export const rules: Record<string, Rule> = {
  'GET /workflows': { allowed: everyone },
  'PUT /workflows/{key}': { allowed: anyBuilder, request: at(newKey, { steps: [] }) },
  'GET /mcp-tools': { allowed: everyone },
  // The stranger's key is free in their workspace. The text is refused after the permission, and before any model.
  'POST /workflows/{key}/proposals': {
    allowed: inAnyWorkspace(editors),
    request: at((scene) => scene.workflow, { description: 'Add a step', source: '[' }),
    status: 422,
  },
  'GET /workflows/{key}': { allowed: members, request: workflow },
  'GET /workflows/{key}/callers': { allowed: editors, request: workflow },
  'DELETE /workflows/{key}': { allowed: editors, request: at((scene) => scene.newWorkflow()) },
  'POST /workflows/{key}/publish': { allowed: editors, request: at((scene) => scene.newWorkflow()) },
  'GET /workflows/{key}/versions': { allowed: members, request: workflow },
  'GET /workflows/{key}/versions/{version}': {
    allowed: members,
    request: (scene) => ({ at: [scene.workflow, '1'] }),
  },
  'PUT /workflows/{key}/installation': { allowed: members, request: at((scene) => scene.newWorkflow(), {}) },
  'GET /workflows/{key}/installation': { allowed: owner, request: workflow },
  'GET /workflows/{key}/installation/times': {
    allowed: owner,
    request: at((scene) => scene.newWorkflow({ type: 'schedule', cron: '0 0 29 2 *' })),
  },
  'POST /workflows/{key}/installation/rotate': {
    allowed: owner,
    request: at((scene) => scene.newWorkflow({ type: 'webhook' })),
  },
  'POST /workflows/{key}/installation/retry-events': { allowed: owner, request: workflow },
  'DELETE /workflows/{key}/installation': { allowed: members, request: at((scene) => scene.newWorkflow()) },
  // Each gets the figures of the runs that they may see, which test/web/operating/insights.ts checks.
  'GET /workflows/{key}/insights': { allowed: members, request: workflow },
  'GET /installations': { allowed: everyone },

  'POST /workflows/{key}/runs': { allowed: members, request: at((scene) => scene.installedByAll, {}) },
  'GET /runs': { allowed: everyone },
  'GET /runs/causes': { allowed: everyone },
  // Each run is refused by itself, and test/web/operating/finding-api.ts tests to whom.
  'POST /runs/bulk': { allowed: everyone, request: sending({ action: 'retry', ids: ['run_unknown'] }) },
  'GET /runs/{id}': { allowed: owner, request: waitingRun },
  'DELETE /runs/{id}': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  'GET /runs/{id}/events': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  'GET /runs/{id}/journal': { allowed: owner, request: waitingRun },
  'GET /runs/{id}/context': { allowed: owner, request: waitingRun },
  'POST /runs/{id}/cancel': {
    allowed: owner,
    request: at(async (scene) => (await scene.newWaitingRun()).id),
  },
  'POST /runs/{id}/discard': { allowed: owner, request: at((scene) => scene.newInterruptedRun()) },
  'POST /runs/{id}/retry': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  'GET /workflows/{key}/moves': { allowed: everyone, request: workflow },
  'GET /runs/{id}/move': { allowed: owner, request: waitingRun },
  // That nobody has installed this version is found out after the permission.
  'POST /runs/{id}/move': {
    allowed: owner,
    request: at((scene) => scene.waiting.id, { version: 99 }),
    status: 409,
  },
  'POST /runs/{id}/rerun': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  'GET /runs/{id}/undo': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  'POST /runs/{id}/undo': { allowed: owner, request: at((scene) => scene.newFailedRun()) },
  // The run is no undo run, which is found out after the permission.
  'POST /runs/{id}/skip-undo': { allowed: owner, request: at((scene) => scene.newFailedRun()), status: 409 },
  'POST /runs/{id}/resume': { allowed: owner, request: at((scene) => scene.newInterruptedRun(), {}) },
  'POST /events': { allowed: everyone, request: sending({ name: 'payment', key: 'R-1' }) },

  'POST /workflows/{key}/rehearsals': { allowed: editors, request: at((scene) => scene.newWorkflow(), {}) },
  'POST /rehearsals': { allowed: anyBuilder, request: sending(oneCase) },
  'GET /rehearsals/{id}': { allowed: owner, request: rehearsal },
  'DELETE /rehearsals/{id}': { allowed: owner, request: rehearsal },
  'POST /try-code': {
    allowed: owner,
    // The path takes nothing from `at`. It names the id that was asked for, which a refusal may repeat.
    request: ({ waiting: { id } }) => ({ at: [id], body: { step: { id: 'a', code: 'return {}' }, run: id } }),
  },
  'POST /try-template': {
    allowed: owner,
    request: ({ waiting: { id } }) => ({ at: [id], body: { template: '{{ run.id }}', run: id } }),
  },
  'GET /runs/{id}/case': { allowed: owner, request: at((scene) => scene.newFailedRun()) },

  'GET /inbox': { allowed: everyone },
  'GET /inbox/{id}': { allowed: owner, request: at((scene) => scene.waiting.pending[0]!.id) },
  'POST /inbox/{id}/reassign': {
    allowed: owner,
    request: async (scene) => ({
      at: [(await scene.newWaitingRun()).pending[0]!.id],
      body: { to: scene.people.admin.id },
    }),
  },
  // Each id is checked by itself, which test/web/operating/approving.ts tries.
  'POST /approvals/bulk': { allowed: everyone, request: sending({ ids: ['apr_none'], decision: 'reject' }) },
  'POST /approvals/{id}': {
    allowed: owner,
    request: at(async (scene) => (await scene.newWaitingRun()).pending[0]!.id, { decision: 'reject' }),
  },
  'POST /questions/{id}': { allowed: owner, request: at((scene) => scene.newQuestion(), { answer: 'Yes' }) },
  'GET /notifications': { allowed: everyone },
  'PUT /notifications': { allowed: everyone, request: sending({ mail: false }) },
  'POST /notifications/test': { allowed: everyone, status: 409 },

  'POST /files': { allowed: everyone, request: (scene) => ({ body: scene.upload('Some text') }) },
  'GET /files': { allowed: everyone },
  'GET /files/{id}': { allowed: owner, request: at((scene) => scene.newFile()) },
  'GET /files/{id}/pages': { allowed: owner, request: at((scene) => scene.newFile()) },
  'GET /files/{id}/pages/{page}': {
    allowed: owner,
    request: async (scene) => ({ at: [await scene.newFile(), '1'] }),
    status: 422,
  },
  'DELETE /files/{id}': { allowed: owner, request: at((scene) => scene.newFile()) },

  'GET /agents': { allowed: everyone },
  'PUT /agents/{key}': { allowed: anyBuilder, request: at(newKey, { instruction: 'Help.' }) },
  'GET /agents/{key}': { allowed: members, request: at((scene) => scene.newAgent()) },
  'DELETE /agents/{key}': { allowed: editors, request: at((scene) => scene.newAgent()) },
  'GET /mentions': { allowed: everyone },
  'POST /conversations': { allowed: everyone },
  'GET /conversations': { allowed: everyone },
  'GET /conversations/{id}': { allowed: owner, request: conversation },
  'PUT /conversations/{id}': { allowed: owner, request: conversation },
  'DELETE /conversations/{id}': { allowed: owner, request: conversation },
  'POST /conversations/{id}/messages': {
    allowed: owner,
    request: at((scene) => scene.newConversation(), { text: 'Hello' }),
  },
  'GET /conversations/{id}/events': { allowed: owner, request: conversation },
  'POST /conversations/{id}/stop': { allowed: owner, request: conversation },
  'GET /cards/{id}': { allowed: owner, request: at((scene) => scene.newCard()) },
  'POST /cards/{id}': { allowed: owner, request: at((scene) => scene.newCard(), { decision: 'approve' }) },
  'POST /cards/{id}/cancel': { allowed: owner, request: at((scene) => scene.newCard()), status: 409 },

  'GET /skills': { allowed: everyone },
  'PUT /skills/{key}': {
    allowed: anyBuilder,
    request: at(newKey, { description: 'Tone', text: 'Be brief.' }),
  },
  'GET /skills/{key}': { allowed: builders, request: at((scene) => scene.newSkill()) },
  'DELETE /skills/{key}': { allowed: editors, request: at((scene) => scene.newSkill()) },
  'PUT /skills/{key}/SKILL.md': {
    allowed: anyBuilder,
    request: at(newKey, '---\ndescription: Tone\n---\nBe brief.'),
  },
  'GET /skills/{key}/SKILL.md': { allowed: builders, request: at((scene) => scene.newSkill()) },
  'GET /knowledge': { allowed: anyBuilder },
  'PUT /knowledge/{key}': { allowed: anyAdmin, request: at(newKey, { text: 'We are closed on Sundays.' }) },
  'GET /knowledge/{key}': { allowed: builders, request: knowledge },
  'DELETE /knowledge/{key}': { allowed: admin, request: knowledge },
  'GET /documents': { allowed: everyone },
  'PUT /documents/{key}': { allowed: anyBuilder, request: at(newKey, { text: 'A handbook' }) },
  'GET /documents/{key}': { allowed: owner, request: at((scene) => scene.newDocument('private')) },
  'DELETE /documents/{key}': { allowed: editors, request: at((scene) => scene.newDocument('workspace')) },
  'POST /search': { allowed: anyBuilder, request: sending({ query: 'owner team alone' }) },

  'GET /integrations': { allowed: anyBuilder },
  'PUT /integrations/{key}': {
    allowed: anyAdmin,
    request: (scene) => ({ at: [scene.newKey()], body: scene.integration }),
  },
  'GET /integrations/{key}': { allowed: builders, request: at(() => 'erp') },
  'GET /integrations/{key}/addresses': { allowed: builders, request: at(() => 'erp') },
  // That the integration is not at this address is found out after the permission.
  'POST /integrations/{key}/same-service': {
    allowed: admin,
    request: at(() => 'erp', { from: 'a', to: 'b' }),
    status: 409,
  },
  'DELETE /integrations/{key}': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/integrations', scene.integration)),
  },
  'GET /tools': { allowed: anyBuilder },
  'POST /openapi/operations': { allowed: anyBuilder, request: (scene) => ({ body: scene.specification }) },
  'POST /openapi/integration': {
    allowed: anyBuilder,
    request: (scene) => ({ query: '?key=shop&all=true', body: scene.specification }),
  },

  'GET /services/{key}/callers': { allowed: inAnyWorkspace(admin), request: at(() => 'erp') },
  'GET /mcp-servers': { allowed: anyBuilder },
  'PUT /mcp-servers/{key}': {
    allowed: anyAdmin,
    request: (scene) => ({ at: [scene.newKey()], body: scene.mcpServer() }),
  },
  'GET /mcp-servers/{key}': { allowed: builders, request: mcpServer },
  'DELETE /mcp-servers/{key}': { allowed: admin, request: mcpServer },
  'POST /mcp-servers/{key}/refresh': { allowed: admin, request: mcpServer },
  'GET /mcp-servers/{key}/tools': { allowed: builders, request: mcpServer },
  'POST /mcp-servers/{key}/tools/{tool}/review': {
    allowed: admin,
    async request(scene) {
      const key = await scene.adminPuts('/mcp-servers', scene.mcpServer());
      const [{ name, fingerprint }] = (await scene.people.admin.ok('GET', `/mcp-servers/${key}/tools`)).items;
      return { at: [key, name], body: { fingerprint, readOnly: true } };
    },
  },

  'GET /services': { allowed: everyone },
  'GET /connections': { allowed: everyone },
  'PUT /connections/{key}': {
    allowed: everyone,
    request: (scene) => ({ at: [scene.newKey()], body: scene.connection }),
  },
  'POST /connections/{key}/authorize': {
    allowed: everyone,
    request: at(newKey, { service: 'tavily' }),
    status: 409,
  },
  'POST /connections/{key}/confirm': {
    allowed: everyone,
    request: at(newKey, { code: 'none' }),
    status: 409,
  },
  'GET /connections/{key}': { allowed: owner, request: at((scene) => scene.newConnection()) },
  'DELETE /connections/{key}': { allowed: owner, request: at((scene) => scene.newConnection()) },

  'GET /models': { allowed: everyone },
  'GET /providers': { allowed: anyAdmin },
  'PUT /providers/{key}': {
    allowed: anyAdmin,
    request: (scene) => ({ at: [scene.newKey()], body: scene.provider }),
  },
  'GET /providers/{key}': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/providers', scene.provider)),
  },
  // The name is refused after the permission, and before any model.
  'POST /providers/{key}/check': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/providers', scene.provider), { model: 'unlisted' }),
    status: 422,
  },
  'DELETE /providers/{key}': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/providers', scene.provider)),
  },
  'GET /msteams-bots': { allowed: anyAdmin },
  'PUT /msteams-bots/{key}': { allowed: anyAdmin, request: at(newKey, bot) },
  'GET /msteams-bots/{key}': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/msteams-bots', bot)),
  },
  'DELETE /msteams-bots/{key}': {
    allowed: admin,
    request: at((scene) => scene.adminPuts('/msteams-bots', bot)),
  },
  'GET /credit': { allowed: everyone },
  'PUT /credit': { allowed: anyAdmin, request: sending({ balanceEur: null }) },
  'POST /credit/top-ups': { allowed: anyAdmin, request: sending({ amountEur: 1 }), status: 409 },
  'GET /usage': { allowed: everyone },

  'GET /me': { allowed: everyone },
  'PUT /me/preferences': { allowed: everyone, request: sending({}) },
  // A deputy would see the scene's waits, so the request is one that is refused after the permission.
  'PUT /me/absence': {
    allowed: everyone,
    request: sending({ until: '2020-01-01', deputy: 'nobody' }),
    status: 422,
  },
  'DELETE /me/absence': { allowed: everyone },
  'GET /members': { allowed: everyone },
  'GET /members/{id}': { allowed: members, request: at((scene) => scene.people.owner.id) },
  'PUT /members/{id}': { allowed: admin, request: at((scene) => scene.people.user.id, { role: 'user' }) },
  'GET /members/{id}/belongings': { allowed: editors, request: at((scene) => scene.people.owner.id) },
  'GET /former-members': { allowed: anyAdmin },
  'GET /handovers': { allowed: everyone },
  'POST /handovers/{id}/accept': {
    allowed: owner,
    request: at(async ({ people }) => {
      const leaver = await people.admin.newMember('admin');
      await leaver.ok('PUT', `/workflows/left-by-${leaver.id.slice(-8)}`, { steps: [] });
      await people.admin.ok('DELETE', `/members/${leaver.id}?handTo=${people.owner.id}`);
      return (await people.owner.ok('GET', '/handovers')).items[0].id;
    }, {}),
  },
  'DELETE /members/{id}': {
    allowed: admin,
    request: at(async (scene) => (await scene.people.admin.newMember()).id),
  },
  'POST /service-accounts': { allowed: anyAdmin, request: sending({ name: 'A program', role: 'user' }) },
  'POST /invitations': { allowed: anyAdmin, request: () => ({ body: { email: newEmail() } }) },
  'GET /invitations': { allowed: anyAdmin },
  'DELETE /invitations/{id}': {
    allowed: admin,
    request: at(
      async ({ people }) => (await people.admin.ok('POST', '/invitations', { email: newEmail() })).id,
    ),
  },
  'POST /keys': { allowed: everyone, request: sending({ name: 'Another' }) },
  'GET /keys': { allowed: everyone },
  'DELETE /keys/{id}': {
    allowed: editors,
    request: at(async ({ people }) => (await people.owner.ok('POST', '/keys', { name: 'Spare' })).id),
  },

  'GET /workspace': { allowed: everyone },
  'PUT /workspace': { allowed: anyAdmin, request: sending({ reminders: 1 }) },
  'GET /audit': { allowed: anyAdmin },
  'GET /audit/export': { allowed: anyAdmin },
  'GET /records': { allowed: everyone },
  'GET /records/{table}': { allowed: anyBuilder, request: at(() => 'notes') },
  'POST /records/{table}': { allowed: anyBuilder, request: at(() => 'typed', { values: { text: 'Typed' } }) },
  'DELETE /records/{table}': {
    allowed: builders,
    async request(scene) {
      const table = scene.newKey();
      await scene.people.owner.ok('PUT', `/records/${table}/settings`, {});
      return { at: [table] };
    },
  },
  'GET /records/{table}/settings': { allowed: anyBuilder, request: at(() => 'notes') },
  'PUT /records/{table}/settings': { allowed: anyBuilder, request: at(newKey, {}) },
  // The file is looked for after the permission.
  'POST /records/{table}/import': {
    allowed: anyBuilder,
    request: at(() => 'notes', { file: 'none' }),
    status: 404,
  },
  'GET /records/{table}/export': { allowed: builders, request: at(() => 'notes') },
  'PUT /records/{table}/{id}': {
    allowed: builders,
    request: async (scene) => ({ at: ['notes', await scene.newRow()], body: { values: { seen: true } } }),
  },
  'DELETE /records/{table}/{id}': {
    allowed: builders,
    request: async (scene) => ({ at: ['notes', await scene.newRow()] }),
  },
};

/** They belong to an account and to no workspace. True where one must be signed in, for which no key will do. */
export const accountRoutes: Record<string, boolean> = {
  'GET /session/ways': false,
  'POST /session': false,
  'DELETE /session': false,
  'POST /account': false,
  'GET /account': true,
  'POST /account/password': true,
  'POST /account/reset-mail': false,
  'POST /account/reset': false,
  'POST /account/verification-mail': true,
  'POST /account/verification': true,
  'POST /account/offer': false,
  'POST /account/workspaces': true,
};
