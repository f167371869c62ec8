import { Command, Option, type OutputConfiguration } from 'commander';
import { RunStatus } from '../schemas/runs/run.ts';
import { addChatCommands } from './chat/commands.ts';
import { client, collect, define, localOptions, wholeNumber } from './define.ts';
import { addKnowledgeCommands } from './knowledge/commands.ts';
import { addRehearsalCommands } from './rehearsals/commands.ts';
import { addTeamCommands } from './team/commands.ts';

// Every command's code is loaded on demand, so that each starts quickly.
const load = {
  check: () => import('./definitions/check.ts'),
  apply: () => import('./definitions/apply.ts'),
  export: () => import('./definitions/export.ts'),
  openapi: () => import('./definitions/openapi.ts'),
  mcp: () => import('./definitions/mcp.ts'),
  mcpTools: () => import('./definitions/mcp-tools.ts'),
  draft: () => import('./definitions/draft.ts'),
  installation: () => import('./definitions/installation.ts'),
  connections: () => import('./connections.ts'),
  start: () => import('./runs/start.ts'),
  show: () => import('./runs/show.ts'),
  control: () => import('./runs/control.ts'),
  inbox: () => import('./waits/inbox.ts'),
  token: () => import('./waits/token.ts'),
  backup: () => import('./backup.ts'),
};

function addDefinitionCommands(program: Command): void {
  program.commandsGroup('Workflows and integrations:');
  define(
    program,
    'check <file...>',
    'Find the problems in files or folders; needs no server',
    'check examples',
  ).action(client(load.check, 'check'));
  define(
    program,
    'apply <file...>',
    'Save, publish and install what changed in files or folders',
    'apply examples/invoice-register.yaml',
  ).action(client(load.apply, 'apply'));
  define(
    program,
    'draft <key> <description...>',
    'Have a model write or change a draft; it publishes nothing',
    'draft invoices "When an invoice arrives by mail, read it, and over 1,000 euros ask me before booking"',
    'draft invoices "Also tell Slack" --from invoices.yaml --out changed.yaml',
  )
    .option('--from <file>', 'change this file, and not the saved draft')
    .option('--out <file>', 'write the YAML to this new file')
    .option('--save', 'save it as the draft without asking')
    .option('--model <model>', "in place of the workspace's default")
    .addHelpText(
      'after',
      '\nIts quality is unmeasured, since no capable model has been tried. Read what it writes.',
    )
    .addHelpText('after', 'Exit code: 1 if problems remain.')
    .action(client(load.draft, 'draft'));
  define(
    program,
    'export [key...]',
    'Write definitions as YAML, without secrets',
    'export invoice-register',
    'export --out definitions',
  )
    .option('--out <dir>', 'write one file each into this folder, replacing files of the same name')
    .action(client(load.export, 'exportDefinitions'));
  define(
    program,
    'openapi <file> [operation...]',
    'List the operations of an OpenAPI file, or make an integration of some',
    'openapi shop.json',
    'openapi shop.json list_orders create_order --key shop --out shop.yaml',
  )
    .option('--key <key>', 'the key of the integration')
    .option('--tag <tag>', 'pick all operations with this tag; can be repeated', collect)
    .option('--all', 'pick every operation')
    .option('--base-url <url>', "the service's address, in place of the one in the file")
    .option('--security <scheme>', 'the security scheme to use, if there are several')
    .option('--out <file>', 'write the YAML to this new file')
    .action(client(load.openapi, 'openapi'));
  define(
    program,
    'mcp [name]',
    'List MCP servers or the tools of one, or show one tool',
    'mcp wiki',
    'mcp wiki.search',
  )
    .addOption(new Option('--refresh', 'ask the server for its tools again').conflicts('remove'))
    .option('--remove', 'delete the server with its reviews')
    .action(client(load.mcp, 'mcp'));
  define(program, 'mcp-tools', 'Show which of your workflows an MCP client can start', 'mcp-tools').action(
    client(load.mcpTools, 'mcpTools'),
  );
  define(
    program,
    'review <tool> <fingerprint>',
    'Say what an MCP tool does; this replaces its last review',
    'review wiki.search FINGERPRINT --read-only',
    'review wiki.add_page FINGERPRINT --destinations space',
  )
    .option('--read-only', 'it changes nothing, and so runs without approval')
    .option('--repeatable', 'calling it twice does no more than calling it once')
    .option('--trust-errors', 'when it reports an error, it has done nothing')
    .option('--destinations <names>', 'the parameters that say where a write goes, with commas; "" for none')
    .addHelpText(
      'after',
      '\n"mcp TOOL" shows the definition and its fingerprint. No option withdraws all marks.',
    )
    .action(client(load.mcp, 'review'));
  define(
    program,
    'installation <key>',
    "Show or change a workflow's version, address, schedule and pause",
    'installation order-webhook',
    'installation scheduled-report --pause',
  )
    .addOption(new Option('--pause', 'let its trigger start no runs').conflicts('unpause'))
    .option('--unpause', 'let its trigger start runs again')
    .option('--use <version>', 'install this version', wholeNumber)
    .option('--rotate', 'replace the address of its webhook or form; the old one stops at once')
    .option('--signing-secret-from <variable>', "take a webhook's signing secret from the environment")
    .option('--connection <service=key...>', 'use these connections of yours')
    .option('--viewers <list>', 'the emails or ids of those who see its runs and hear of trouble, or "none"')
    .addOption(
      new Option('--remove', 'uninstall it; open runs go on').conflicts([
        'pause',
        'unpause',
        'use',
        'rotate',
        'signingSecretFrom',
        'connection',
        'viewers',
      ]),
    )
    .action(client(load.installation, 'installation'));
}

function addConnectionCommands(program: Command): void {
  const collect = (value: string, earlier: string[] = []) => [...earlier, value];
  program.commandsGroup('Connections:');
  define(
    program,
    'connect <key> [name=value...]',
    'Connect your account at a service',
    'connect gmail',
    'connect sales --service pipedrive --secret apiToken=PIPEDRIVE_TOKEN',
  )
    .option('--service <service>', 'the service, if the key is not its name')
    .option('--secret <name=variable>', 'take a secret field from the environment; can be repeated', collect)
    .addOption(new Option('--hosting <place>', 'where this account is hosted').choices(['eu', 'worldwide']))
    .addOption(
      new Option('--oauth', 'sign in at the service, even if it also takes a key').conflicts('secret'),
    )
    .addOption(new Option('--key', 'give a key, even if you could sign in at the service').conflicts('oauth'))
    .option('--code <code>', 'finish signing in, with the code that the browser showed')
    .addOption(
      new Option('--remove', 'delete the connection').conflicts([
        'secret',
        'hosting',
        'oauth',
        'key',
        'code',
      ]),
    )
    .action(client(load.connections, 'connect'));
  define(program, 'connections', 'List your connections', 'connections').action(
    client(load.connections, 'connections'),
  );
}

function addRunCommands(program: Command): void {
  program.commandsGroup('Runs:');
  define(
    program,
    'run <key> [name=value...]',
    'Start a workflow and follow its run',
    'run invoice-register supplier=Acme number=R-17 amount=250',
    'run invoice-intake invoice=examples/files/invoice.pdf',
  )
    .option('--input <json>', 'the fields as a JSON object, or @file.json')
    .option('--draft', 'run the saved draft as a test; its writes are real')
    .option('--idempotency-key <key>', 'a repeated key gives the same run, not a second one')
    .option('--no-wait', 'start the run and do not follow it')
    .addHelpText('after', '\nA file field takes a path; repeat the name for several files.')
    .addHelpText('after', 'Exit code: 0 completed or skipped; 1 failed, rejected or cancelled; 3 still open.')
    .action(client(load.start, 'run'));
  define(
    program,
    'runs [id]',
    'List runs, newest first, or show one',
    'runs --status failed',
    'runs RUN --follow',
  )
    .option('--workflow <key>', 'only runs of this workflow')
    .addOption(new Option('--status <status>', 'only runs with this status').choices(RunStatus.options))
    .option('--parent <run>', 'only the runs that this run called')
    .option('--limit <count>', 'how many to list (default: 20)', wholeNumber)
    .option('--follow', 'follow the run, as "run" does')
    .option('--journal', 'also show what the run read, asked and wrote')
    .action(client(load.show, 'runs'));
  define(program, 'cancel <run>', 'End a run; no new write begins', 'cancel RUN').action(
    client(load.control, 'cancel'),
  );
  define(
    program,
    'resume <run>',
    'Let an interrupted run go on',
    'resume RUN',
    `resume RUN --outcome done --result '{"id": "B-17"}'`,
  )
    .addOption(
      new Option('--outcome <outcome>', 'whether a write in doubt took effect').choices(['done', 'not_done']),
    )
    .option('--result <json>', 'with "done": what the service would have answered, or @file.json')
    .action(client(load.control, 'resume'));
  define(program, 'discard <run>', 'Give up an interrupted run', 'discard RUN').action(
    client(load.control, 'discard'),
  );
  define(program, 'retry <run>', 'Go on from the step that failed', 'retry RUN').action(
    client(load.control, 'retry'),
  );
  define(program, 'delete <run>', 'Delete an ended run with all its content', 'delete RUN').action(
    client(load.control, 'deleteRun'),
  );
}

function addInboxCommands(program: Command): void {
  program.commandsGroup('Approvals and questions:');
  define(program, 'inbox', 'Show all that waits for you', 'inbox').action(client(load.inbox, 'inbox'));
  define(
    program,
    'approve <id>',
    'Let a waiting call be made',
    'approve ID',
    'approve ID --set values.amount=1200 --comment "Less the discount"',
  )
    .option('--set <name=value>', 'change a value, named as the inbox shows it; can be repeated', collect)
    .option('--input <json>', 'values to replace or add, as a JSON object or @file.json')
    .option('--comment <text>', 'kept with the decision')
    .action(client(load.inbox, 'approve'));
  define(program, 'reject <id>', 'Refuse a waiting call', 'reject ID --comment "Already paid"')
    .option('--comment <text>', 'the reason, which the workflow or its model gets')
    .action(client(load.inbox, 'reject'));
  define(
    program,
    'answer <id> <text...>',
    "Answer an agent's question",
    'answer ID "Cost centre 4711"',
  ).action(client(load.inbox, 'answer'));
  define(
    program,
    'token <id>',
    'Sign a decision with your key, and print the input of its Temporal signal',
    'token ID --approve --comment "Checked"',
    'token ID --answer "Cost centre 4711"',
  )
    .addOption(new Option('--approve', 'for the signal "approval"').conflicts('reject'))
    .addOption(new Option('--reject', 'for the signal "approval"').conflicts('input'))
    .addOption(
      new Option('--answer <text>', 'for the signal "answer"').conflicts([
        'approve',
        'reject',
        'input',
        'comment',
      ]),
    )
    .option('--input <json>', 'values to replace or add, as a JSON object or @file.json')
    .option('--comment <text>', 'kept with the decision')
    .option('--key-id <id>', "your key's id; with it, the server is not asked")
    .action(client(load.token, 'token'));
}

function addServerCommands(program: Command): void {
  const roles = {
    start: 'Run the API and a worker, with embedded Temporal and MongoDB',
    api: 'Run only the API, against outside servers',
    worker: 'Run only a worker, against outside servers',
  } as const;
  program.commandsGroup('The server:');
  for (const role of ['start', 'api', 'worker'] as const) {
    define(program, role, roles[role], role).action(async (_options, command: Command) => {
      const options = localOptions(command);
      await (await import('./serve.ts')).serve(role, options);
    });
  }
  const transfers = {
    backup: 'Write the database and the keys to one file, while running or not',
    restore: 'Fill an empty data folder from a backup',
  } as const;
  for (const name of ['backup', 'restore'] as const) {
    define(program, `${name} <file>`, transfers[name], `${name} stellwerk.backup`).action(
      async (file: string, _options, command: Command) =>
        (await load.backup())[name](file, localOptions(command)),
    );
  }
  define(
    program,
    'mark-restored',
    'Make a database safe to start that other tools have restored',
    'mark-restored',
  ).action(async (_options, command: Command) => (await load.backup()).markRestored(localOptions(command)));
  define(
    program,
    'reset-link <email>',
    'Make a link with which a person sets a new password',
    'reset-link name@example.com',
  )
    .option(
      '--take-over',
      'for an unverified account that someone else made: end its keys, connections and installations',
    )
    .action(async (email: string, options: { takeOver?: boolean }, command: Command) =>
      (await import('./team/reset-link.ts')).resetLink(email, options, localOptions(command)),
    );
  const changes = ['disable', 'enable', 'delete', 'verify', 'adminOf'];
  const change = (flags: string, description: string) => {
    const option = new Option(flags, description);
    return option.conflicts(changes.filter((name) => name !== option.attributeName()));
  };
  define(
    program,
    'accounts [email]',
    'List accounts, or disable, enable or delete one',
    'accounts',
    'accounts name@example.com --disable',
  )
    .addOption(change('--disable', 'lock them out, and stop all that runs in their name'))
    .addOption(change('--enable', 'let them in again'))
    .addOption(change('--delete', 'delete the account and its personal workspace, for good'))
    .option('--cancel-runs', 'with --delete: cancel their open runs')
    .addOption(change('--verify', 'vouch that whoever holds the account owns its email'))
    .addOption(change('--admin-of <workspace>', 'make them an admin of the workspace with this id'))
    .action(async (email: string | undefined, _options, command: Command) =>
      (await import('./team/accounts.ts')).accounts(email, command.opts(), localOptions(command)),
    );
}

/** Throws a `CommanderError` where commander would exit. */
export function createProgram(output: OutputConfiguration): Command {
  const program = new Command('stellwerk')
    .description('A durable orchestrator for AI workflows.')
    .option('--json', 'print one JSON document, and never prompt')
    .option('--url <url>', "the server (default: STELLWERK_URL, else this folder's)")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput(output)
    .exitOverride()
    .addHelpText('after', '\nEach command has its own help:\n  npx stellwerk run --help');
  addDefinitionCommands(program);
  addRehearsalCommands(program);
  addKnowledgeCommands(program);
  addConnectionCommands(program);
  addRunCommands(program);
  addInboxCommands(program);
  addChatCommands(program);
  addTeamCommands(program);
  addServerCommands(program);
  return program;
}
