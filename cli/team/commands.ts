import { Option, type Command } from 'commander';
import { ModelApi, Preset, ReasoningEffort } from '../../schemas/models/providers.ts';
import { Language } from '../../schemas/phrase.ts';
import { client, collect, define, wholeNumber } from '../define.ts';

const load = {
  members: () => import('./members.ts'),
  handovers: () => import('./handovers.ts'),
  keys: () => import('./keys.ts'),
  workspace: () => import('./workspace.ts'),
  absence: () => import('./absence.ts'),
  preferences: () => import('./preferences.ts'),
  notices: () => import('./notices.ts'),
  audit: () => import('./audit.ts'),
  credit: () => import('./credit.ts'),
  models: () => import('./models.ts'),
  msteams: () => import('./msteams.ts'),
};

const role = (description: string) => new Option('--role <role>', description).choices(['admin', 'user']);

function addMemberCommands(program: Command): void {
  program.commandsGroup('Members and the workspace:');
  define(program, 'invite <email>', 'Invite a person, by mail or with a link', 'invite name@example.com')
    .addOption(role('what they may do (default: user)'))
    .addOption(new Option('--withdraw', 'make their link useless').conflicts('role'))
    .action(client(load.members, 'invite'));
  define(
    program,
    'service-account <name>',
    'Add a member for programs, and show its key',
    'service-account Billing',
  )
    .addOption(role('what it may do').default('user'))
    .action(client(load.members, 'addServiceAccount'));
  define(
    program,
    'members [member]',
    'List members, or change one by its email or id',
    'members',
    'members name@example.com --role admin --limit 20',
    'members name@example.com --hand-to successor@example.com',
  )
    .addOption(role('what they may do'))
    .option('--limit <euros>', 'what their model calls may cost in a month, or "none"')
    .option('--resume', 'with --limit: resume their runs that have stopped at it')
    .addOption(new Option('--remove', 'stop their keys, triggers and open runs').conflicts(['role', 'limit']))
    .addOption(
      new Option('--cancel-runs', 'remove them, and cancel their open runs').conflicts(['role', 'limit']),
    )
    .addOption(
      new Option(
        '--hand-to <member>',
        'remove them, and give their workflows and open runs to this member',
      ).conflicts(['role', 'limit', 'cancelRuns']),
    )
    .addOption(
      new Option('--belongings', 'show what would stop without them').conflicts([
        'role',
        'limit',
        'remove',
        'cancelRuns',
        'handTo',
      ]),
    )
    .action(client(load.members, 'members'));
  define(program, 'handovers', 'Show what a colleague has left to you, or accept it', 'handovers --accept')
    .option('--accept [workflow...]', 'let these, or all, use your connections')
    .action(client(load.handovers, 'handovers'));
  define(program, 'keys', 'List, make or revoke API keys', 'keys --new Laptop', 'keys --revoke KEY_ID')
    .option('--new <name>', 'make a key, which is shown once')
    .option('--for <member>', 'with --new, as an admin: for this service account')
    .option('--mcp', 'with --new: only for an MCP client, so that it can decide nothing')
    .addOption(new Option('--decide', 'with --new: only to read the inbox and decide').conflicts('mcp'))
    .option('--days <count>', 'with --new: let it expire', wholeNumber)
    .addOption(new Option('--revoke <id>', 'it stops at once, with the keys that it made').conflicts('new'))
    .action(client(load.keys, 'keys'));
  define(
    program,
    'workspace',
    "Show or change the workspace's settings",
    'workspace --timezone Europe/Berlin --eu-only',
  )
    .option('--name <name>', 'as members see it')
    .option('--timezone <zone>', 'decides when a month begins')
    .option('--eu-only', 'refuse every model and tool that is not hosted in the EU')
    .option('--no-eu-only', 'allow them again')
    .option('--default-model <model>', 'for steps that name no model, or "none"')
    .option('--embedding-model <model>', 'to search documents by meaning too, or "none"')
    .option('--remind-after <hours>', 'the time between reminders', wholeNumber)
    .option('--reminders <count>', 'how often a person is reminded of one wait', Number)
    .action(client(load.workspace, 'workspace'));
  define(
    program,
    'absence',
    'Show or set who decides for you while you are away',
    'absence --until 2027-08-13 --deputy purchasing@example.com',
  )
    .option('--until <day>', 'your last day away, or an instant')
    .option('--deputy <member>', 'the email or id of who decides meanwhile')
    .addOption(new Option('--end', 'you are back').conflicts(['until', 'deputy']))
    .action(client(load.absence, 'absence'));
  define(
    program,
    'preferences',
    'Show or set your language and time zone',
    'preferences --language de --timezone Europe/Berlin',
  )
    .addOption(new Option('--language <language>', 'of the app, mails and Teams').choices(Language.options))
    .option('--timezone <zone>', 'for times in the app, mails and Teams')
    .action(client(load.preferences, 'preferences'));
  define(
    program,
    'notices',
    'Show or change how you are told of what waits or fails',
    'notices --webhook-from CHAT_HOOK --test',
  )
    .option('--mail', 'switch mails on')
    .option('--no-mail', 'switch mails off')
    .option('--webhook-from <variable>', "take a webhook's address from the environment")
    .addOption(new Option('--remove-webhook', 'stop calling it').conflicts('webhookFrom'))
    .option('--test', 'send yourself a notice now')
    .action(client(load.notices, 'notices'));
  define(
    program,
    'msteams [key]',
    'List the bots in Microsoft Teams, or show, set up or remove one',
    'msteams purchasing --agent purchasing --app-id ID --tenant-id ID --secret-from BOT_SECRET',
  )
    .option('--agent <key>', 'the agent that answers')
    .option('--no-agent', 'let the base chat answer')
    .option('--app-id <id>', "the bot's Microsoft App ID")
    .option('--tenant-id <id>', 'the id of your tenant')
    .option('--secret-from <variable>', 'take its client secret from the environment')
    .addOption(new Option('--hosting <place>', 'where Microsoft keeps its data').choices(['eu', 'worldwide']))
    .addOption(
      new Option('--remove', 'delete it').conflicts(['agent', 'appId', 'tenantId', 'secretFrom', 'hosting']),
    )
    .action(client(load.msteams, 'msteams'));
  define(
    program,
    'audit',
    'List who did what, newest first',
    'audit --from 2027-03-01',
    'audit --export csv > audit.csv',
  )
    .option('--member <member>', 'only what this email or id did')
    .option('--action <action>', 'such as workflow.published, or workflow for all of that kind')
    .option('--from <day>', 'from this day on')
    .option('--to <day>', 'up to and with this day')
    .option('--limit <count>', 'how many to list (default: 50)', wholeNumber)
    .addOption(
      new Option('--export <format>', 'print all with their details, oldest first')
        .choices(['csv', 'ndjson'])
        .conflicts(['limit', 'json']),
    )
    .action(client(load.audit, 'audit'));
}

function addModelCommands(program: Command): void {
  program.commandsGroup('Models and credit:');
  define(program, 'models', 'List the models that steps can use', 'models').action(
    client(load.models, 'models'),
  );
  define(
    program,
    'provider <key>',
    'Add, change, check or remove a provider of models',
    'provider melious --preset melious --key-from MELIOUS_KEY --model gpt-oss-120b=0.15/0.60',
    'provider office --preset local --base-url http://10.0.0.7:11434/v1 --model qwen3',
    'provider office --check',
  )
    .addOption(new Option('--preset <preset>', 'gives its address and tier').choices(Preset.options))
    .option('--base-url <url>', "of a server that speaks OpenAI's API, or of an Azure resource")
    .addOption(
      new Option('--api <api>', 'default: responses at OpenAI and Azure, else chat').choices(
        ModelApi.options,
      ),
    )
    .addOption(new Option('--tier <tier>', 'where it runs').choices(['sovereign', 'european', 'worldwide']))
    .option('--key-from <variable>', 'take its API key from the environment')
    .option(
      '--model <name[=in/out]>',
      'with euros for a million tokens in and out; repeat it to give the whole list',
      collect,
    )
    .option(
      '--max-output <[name=]tokens>',
      'the longest answer of all its models, or of one; repeatable',
      collect,
    )
    .option(
      '--effort <[name=]effort>',
      `how much they reason: ${ReasoningEffort.options.join(', ')} or default`,
      collect,
    )
    .option('--check [name]', 'try its first model, or this one, live; it is charged')
    .addOption(
      new Option('--remove', 'delete it').conflicts([
        'preset',
        'baseUrl',
        'api',
        'tier',
        'keyFrom',
        'model',
        'maxOutput',
        'effort',
        'check',
      ]),
    )
    .action(client(load.models, 'provider'));
  define(program, 'credit', 'Show or change the balance', 'credit --set 100', 'credit --top-up 50')
    .option('--set <euros>', 'set the balance, or "none" for unlimited')
    .addOption(new Option('--top-up <euros>', 'add to the balance').conflicts('set'))
    .option('--resume', 'also resume the runs that have stopped at the balance')
    .action(client(load.credit, 'credit'));
  define(
    program,
    'usage',
    'Sum up the cost of model calls',
    'usage',
    'usage --by workflow,day --from 2027-03-01',
  )
    .option('--by <list>', 'any of member, workflow, model and day (default: the first three)')
    .option('--from <day>', 'from this day on (default: the first of the month)')
    .option('--to <day>', 'up to and with this day')
    .action(client(load.credit, 'usage'));
}

export function addTeamCommands(program: Command): void {
  addMemberCommands(program);
  addModelCommands(program);
}
