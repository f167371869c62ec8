import { defineConfig } from 'vite';

export default defineConfig({
  base: '/app/',
  logLevel: 'warn',
  // The content policy allows no inline script or style.
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // A test bounds the first load, by its gzipped size.
    chunkSizeWarningLimit: 1000,
    modulePreload: { polyfill: false },
    // It would warn of every library's "use client", which means nothing without a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
