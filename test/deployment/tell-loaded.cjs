// Preloaded into a process of the product, which then names its libraries for metrics and traces on SIGUSR2.
// They are known by their text, since a bundled library has no file of its own.
const { Session } = require('node:inspector');

const marks = { metrics: 'process_cpu_seconds_total', traces: 'class BatchSpanProcessor' };

process.on('SIGUSR2', () => {
  const [session, scripts, loaded] = [new Session(), [], new Set()];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.push(params));
  session.post('Debugger.enable');
  for (const { scriptId } of scripts.filter(({ url }) => url.endsWith('.js'))) {
    session.post('Debugger.getScriptSource', { scriptId }, (_error, { scriptSource }) => {
      for (const [name, mark] of Object.entries(marks)) if (scriptSource.includes(mark)) loaded.add(name);
    });
  }
  session.disconnect();
  console.log(`Loaded: ${JSON.stringify([...loaded].sort())}`);
});
