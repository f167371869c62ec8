// Entry of the reader process. It works in a thread, to stay free to enforce the budget, and does one job at a time.
import { Worker } from 'node:worker_threads';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import type { Answer, Job, Report } from './job.ts';
import { isRefused, type Refused, unreadable } from './reading.ts';

const checkMs = 25;
/** A process that has grown beyond this would leave too little of the next job's budget. */
const reusableMiB = 176;

const memoryMiB = () => process.memoryUsage.rss() / 2 ** 20;

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const thread = new Worker(new URL('./thread.js', import.meta.url), {
  resourceLimits: { maxOldGenerationSizeMb: 1024 },
});

// An ordinary exit would wait for a thread that may be stuck in native code.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.on('message', (job: Job) => {
  const { name, budget } = job;
  const cpuAtStart = cpuSeconds();
  const announced = { pages: 0, ocrPages: 0 };

  // On a busy machine, even a few pages of OCR need the time that many get.
  const deadline = setTimeout(
    () =>
      refuse(
        phrase(`${budget.seconds} seconds`, `${budget.seconds.toLocaleString('de')} Sekunden`),
        announced.ocrPages > 0 ? 'pages' : 'resources',
      ),
    budget.seconds * 1000,
  );
  const checks = setInterval(() => {
    if (memoryMiB() > budget.memoryMiB) refuseForMemory();
    else if (cpuSeconds() - cpuAtStart > (budget.cpuSeconds ?? Infinity))
      refuse(
        phrase(
          `${String(budget.cpuSeconds)} seconds of work`,
          `${Number(budget.cpuSeconds).toLocaleString('de')} Sekunden Rechenzeit`,
        ),
      );
  }, checkMs);

  function answer(outcome: unknown, isReusable = false): void {
    clearTimeout(deadline);
    clearInterval(checks);
    thread.off('message', onReport).off('error', onError);
    process.send?.({ outcome, isReusable } satisfies Answer);
    if (!isReusable) void thread.terminate();
  }
  function refuse(need: Phrase, exceeded: Refused['exceeded'] = 'resources', isReusable = false): void {
    const fault = phrase(
      `needs more than the limit of ${en(need)} to read. Split it into smaller files, or export it again.`,
      `braucht zum Lesen mehr als die möglichen ${de(need)}. Teilen Sie die Datei in kleinere auf, oder exportieren Sie sie erneut.`,
    );
    answer({ ...unreadable(name, fault), exceeded }, isReusable);
  }
  function refuseForMemory(): void {
    refuse(phrase(`${budget.memoryMiB} MiB of memory`, `${budget.memoryMiB} MiB Arbeitsspeicher`));
  }
  function onReport(report: Report): void {
    if (!('outcome' in report)) {
      announced[report.kind] += report.count;
      return;
    }
    const isSmall = memoryMiB() < reusableMiB;
    if (announced.pages > budget.pages)
      refuse(phrase(`${budget.pages} pages`, `${budget.pages} Seiten`), 'pages', isSmall);
    else if (announced.ocrPages > budget.ocrPages)
      refuse(
        phrase(`${budget.ocrPages} pages of OCR`, `${budget.ocrPages} Seiten Texterkennung`),
        'pages',
        isSmall,
      );
    // A damaged file may have left a parser in a bad state.
    else answer(report.outcome, isSmall && !isRefused(report.outcome));
  }
  function onError(error: NodeJS.ErrnoException): void {
    if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') refuseForMemory();
    else answer(new Error(`Reading "${name}" failed: ${error.message}`));
  }

  thread.on('message', onReport).on('error', onError).postMessage(job);
});
