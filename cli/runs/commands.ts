import { Option, type Command } from 'commander';
import { BulkAction } from '../../schemas/runs/bulk.ts';
import { RunStatus } from '../../schemas/runs/run.ts';
import { client, define, wholeNumber } from '../define.ts';

const load = {
  start: () => import('./start.ts'),
  show: () => import('./show.ts'),
  control: () => import('./control.ts'),
  bulk: () => import('./bulk.ts'),
  download: () => import('./download.ts'),
  files: () => import('./files.ts'),
  insights: () => import('./insights.ts'),
  move: () => import('./move.ts'),
  undo: () => import('./undo.ts'),
  sendEvent: () => import('./send-event.ts'),
};

function withFilters(command: Command): Command {
  return command
    .option('--search <text>', "a run's number, words of its title, or a whole short value")
    .option('--workflow <key>', 'only runs of this workflow')
    .option('--version <number>', 'only runs on this version', wholeNumber)
    .addOption(new Option('--status <status>', 'only runs with this status').choices(RunStatus.options))
    .option('--cause <cause>', 'only the runs of this group of "stopped"')
    .option('--from <day>', 'only runs started on or after this day, such as 2026-03-31')
    .option('--to <day>', 'only runs started on or before this day');
}

export function addRunCommands(program: Command): void {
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
  withFilters(
    define(
      program,
      'runs [id]',
      'List runs, newest first, or show one',
      'runs --search RE-4711',
      'runs --status failed',
      'runs RUN --follow',
    ),
  )
    .option('--parent <run>', 'only the runs that this run called')
    .option('--limit <count>', 'how many to list (default: 20)', wholeNumber)
    .option('--follow', 'follow the run, as "run" does')
    .option('--journal', 'also show what the run read, asked and wrote')
    .action(client(load.show, 'runs'));
  withFilters(
    define(program, 'stopped', 'Count failed and interrupted runs by their cause', 'stopped'),
  ).action(client(load.bulk, 'stopped'));
  withFilters(
    define(
      program,
      'bulk <action> [runs...]',
      'Do one thing to many runs, such as retrying them',
      'bulk retry --all --cause failed/erp/401',
      'bulk cancel RUN RUN',
    ),
  )
    .option('--all', 'all runs that match the filters, in place of ids')
    .option('--to-version <number>', 'for "move": the version that their owner has installed', wholeNumber)
    .option('--dry-run', 'only list the runs')
    .addHelpText(
      'after',
      `\nActions: ${BulkAction.options.join(', ')}. The exit code is 1 if any run was refused.`,
    )
    .action(client(load.bulk, 'bulk'));
  define(
    program,
    'insights <key>',
    "Show how a workflow's runs have gone: outcomes, durations, cost and approvals",
    'insights invoice-intake --from 2027-03-01 --to 2027-03-31',
  )
    .option('--from <day>', 'only runs started on or after this day or time')
    .option('--to <day>', 'only runs started up to this day or time')
    .action(client(load.insights, 'insights'));
  define(
    program,
    'download <file> [path]',
    'Save a file of a run or an approval, by its id',
    'download FILE letter.pdf',
  ).action(client(load.download, 'download'));
  define(program, 'files', 'List your files, or delete one', 'files', 'files --delete FILE')
    .option('--delete <id>', 'delete a file that no run holds')
    .action(client(load.files, 'files'));
  define(
    program,
    'send-event <name> <key> [name=value...]',
    'Send an event to your runs that wait for it',
    'send-event payment R-17 amount=250',
    `send-event payment R-17 --data '{"amount": 250}'`,
  )
    .option('--data <json>', 'what the runs get, as JSON or @file.json; name=value adds a text to it')
    .option('--idempotency-key <key>', 'a repeated key sends no second event')
    .action(client(load.sendEvent, 'sendEvent'));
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
    .option('--interruption <id>', 'which one is meant, if several branches of the run are interrupted')
    .action(client(load.control, 'resume'));
  define(program, 'discard <run>', 'Give up an interrupted or failed run', 'discard RUN').action(
    client(load.control, 'discard'),
  );
  define(program, 'retry <run>', 'Go on from the step that failed', 'retry RUN').action(
    client(load.control, 'retry'),
  );
  define(
    program,
    'move [run]',
    'Let a waiting, interrupted or failed run go on in the installed version',
    'move RUN',
    'move --workflow invoice-intake --dry-run',
  )
    .option('--workflow <key>', 'all runs of this workflow that are not on its newest version')
    .option('--dry-run', 'only tell which can move, and why others cannot')
    .addHelpText('after', '\nThe exit code is 1 if any run cannot move.')
    .action(client(load.move, 'move'));
  define(
    program,
    'rerun <run>',
    'Start a new run with the same input; it writes everything anew',
    'rerun RUN',
  )
    .option('--idempotency-key <key>', 'a repeated key gives the same run, not a second one')
    .action(client(load.move, 'rerun'));
  define(program, 'undo <run>', 'Take back the writes of a failed, rejected or cancelled run', 'undo RUN')
    .option('--dry-run', 'only list what would be taken back, and what would stay')
    .action(client(load.undo, 'undo'));
  define(program, 'skip-undo <run>', 'Let an undo run leave one write, and go on', 'skip-undo RUN').action(
    client(load.control, 'skipUndo'),
  );
  define(program, 'delete <run>', 'Delete an ended run with all its content', 'delete RUN').action(
    client(load.control, 'deleteRun'),
  );
}
