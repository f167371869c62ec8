// The app chooses its language as its modules load. A test that runs them outside a browser imports this first.
Object.defineProperties(globalThis, {
  localStorage: { value: { getItem: () => 'en' }, configurable: true },
  navigator: { value: { languages: ['en'] }, configurable: true },
});
