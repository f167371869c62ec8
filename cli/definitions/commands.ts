import { Option, type Command } from 'commander';
import { client, collect, define, wholeNumber } from '../define.ts';

const load = {
  check: () => import('./check.ts'),
  apply: () => import('./apply.ts'),
  export: () => import('./export.ts'),
  openapi: () => import('./openapi.ts'),
  mcp: () => import('./mcp.ts'),
  mcpTools: () => import('./mcp-tools.ts'),
  draft: () => import('./draft.ts'),
  sameService: () => import('./same-service.ts'),
  installation: () => import('./installation.ts'),
};

const operators = 'the emails or ids of those who may see and mend all its runs, or "none"';

export function addDefinitionCommands(program: Command): void {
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
  )
    .option('--operators <list>', `for each workflow, ${operators}`)
    .action(client(load.apply, 'apply'));
  define(
    program,
    'same-service <integration>',
    'Confirm that a changed address is the same service, so that open runs go on',
    'same-service erp',
  )
    .option('--from <address>', 'the former address (default: the latest)')
    .action(client(load.sameService, 'sameService'));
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
    .option('--retry-events', 'try the events again that could not be loaded')
    .option('--signing-secret-from <variable>', "take a webhook's signing secret from the environment")
    .option('--connection <service=key...>', 'use these connections of yours')
    .option('--viewers <list>', 'the emails or ids of those who see its runs and hear of trouble, or "none"')
    .option('--operators <list>', operators)
    .addOption(
      new Option('--remove', 'uninstall it; open runs go on').conflicts([
        'pause',
        'unpause',
        'use',
        'rotate',
        'retryEvents',
        'signingSecretFrom',
        'connection',
        'viewers',
        'operators',
      ]),
    )
    .action(client(load.installation, 'installation'));
}
