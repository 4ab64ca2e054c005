// Workers have this method, but TypeScript 4.8, which Debian ships, leaves it out of their types.
interface AbortController {
  abort(reason?: unknown): void;
}
