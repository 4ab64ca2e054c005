// Browsers have these methods, but TypeScript 4.8, which Debian ships, leaves them out of its types.

interface AbortController {
  abort(reason?: unknown): void;
}

interface Element {
  checkVisibility(): boolean;
}
