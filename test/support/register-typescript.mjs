// For `node --import`: lets Node 20 run the TypeScript sources.
import { register } from 'node:module';

register('../embedded/typescript-hooks.mjs', import.meta.url);
