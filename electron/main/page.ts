// Serves the page from its own scheme, which unlike file: gives it no reach into the disk.
import { protocol, session, type WebContents } from 'electron';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { packageRoot } from '../system/package-root.ts';

const ORIGIN = 'weft://app';
export const PAGE_URL = `${ORIGIN}/index.html`;

const pageFolder = path.join(packageRoot, 'out', 'renderer');
const contentTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

const contentPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  // naive-ui writes its styles at run time.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

async function respond({ url }: Request): Promise<Response> {
  const file = path.join(pageFolder, new URL(url).pathname);
  const type = contentTypes[path.extname(file)];
  const allowed = type && url.startsWith(`${ORIGIN}/`) && file.startsWith(pageFolder + path.sep);
  const body = allowed ? await readFile(file, 'utf8').catch(() => undefined) : undefined;
  if (body === undefined) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: { 'content-type': `${type}; charset=utf-8`, 'content-security-policy': contentPolicy },
  });
}

/** Must come before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'weft', privileges: { standard: true, secure: true } }]);
}

export function servePage(): void {
  protocol.handle('weft', respond);
  // Copy buttons may write text to the clipboard. Nothing else is granted.
  const granted = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(granted(permission)));
  session.defaultSession.setPermissionCheckHandler((_, permission) => granted(permission));
  // The content policy already stops the page. This stops anything else in the session.
  session.defaultSession.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] },
    (_, answer) => answer({ cancel: true }),
  );
  // The spelling checker would download its dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}

export function confineToPage(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => event.preventDefault());
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
}
