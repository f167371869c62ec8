import { describe } from '@jest/globals';
import { crashCases } from './crash-cases.ts';
import { hasDovecot } from './dovecot.ts';
import { mailCases } from './mail-cases.ts';
import { newMailCases } from './new-mail-cases.ts';
import { reachCases } from './reach-cases.ts';
import { slackCases } from './slack-cases.ts';
import { Stage } from './stage.ts';
import { webCases } from './web-cases.ts';

// One file, so that all of these share one instance.
const stage = new Stage();
const withDovecot = hasDovecot ? describe : describe.skip;
if (!hasDovecot) {
  console.warn(
    'The tests of mailboxes are skipped. Install dovecot-imapd 2.3, and put it on PATH or in DOVECOT.',
  );
}

describe('who reaches what', () => reachCases(stage));
describe('the web', () => webCases(stage));
describe('Slack', () => slackCases(stage));
withDovecot('a mailbox', () => mailCases(stage));
withDovecot('new mail', () => newMailCases(stage));
withDovecot('after a crash', () => crashCases(stage));
