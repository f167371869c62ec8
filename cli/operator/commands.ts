import { Option, type Command } from 'commander';
import { define, localOptions } from '../define.ts';

const load = {
  backup: () => import('./backup.ts'),
  serve: () => import('./serve.ts'),
  resetLink: () => import('./reset-link.ts'),
  accounts: () => import('./accounts.ts'),
};

function addServerCommands(program: Command): void {
  const roles = {
    start: 'Run the API and a worker, with embedded Temporal and MongoDB',
    api: 'Run only the API, against outside servers',
    worker: 'Run only a worker, against outside servers',
  } as const;
  for (const role of ['start', 'api', 'worker'] as const) {
    define(program, role, roles[role], role).action(async (_options, command: Command) => {
      const options = localOptions(command);
      await (await load.serve()).serve(role, options);
    });
  }
}

function addBackupCommands(program: Command): void {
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
}

function addAccountCommands(program: Command): void {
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
      (await load.resetLink()).resetLink(email, options, localOptions(command)),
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
      (await load.accounts()).accounts(email, command.opts(), localOptions(command)),
    );
}

/** These work on this machine's data folder or database, and not through the API. */
export function addOperatorCommands(program: Command): void {
  program.commandsGroup('The server:');
  addServerCommands(program);
  addBackupCommands(program);
  addAccountCommands(program);
}
