// Generated from the catalog and src/library by `npm run generate`.

/** One thing that happened in the browser, as a line to read and as fields for programs. */
export interface Effect {
  kind: string;
  text: string;
  [field: string]: unknown;
}

/** What every command's envelope has beside its data. */
export interface ResultMeta {
  /** What an action caused. */
  effects?: Effect[];
  /** Present when the input arrived and its result could not be read back. `unverified` says why. */
  verified?: false;
  unverified?: string;
  /** What happened before this command, and no reply had reported. */
  earlier?: Effect[];
  notes?: string[];
  /** With the `debug` option. */
  debug?: {
    new_requests: { id: string; url: string; method: string; status?: number }[];
    url_changed: boolean;
  };
}

export type Result<Fields = { data: unknown }> = { success: true } & Fields & ResultMeta;
export type ActionResult<Fields> = Result<Fields> & { effects: Effect[] };

export interface Failure extends ResultMeta {
  success: false;
  error: string;
  code: string;
  next?: string;
  /** A result that is also a failure has one, as a difference does. */
  data?: unknown;
}

/** Milliseconds, or text such as `10s`. */
export type Duration = number | string;

export interface ProcessOptions {
  /** The folder that paths are relative to. */
  cwd?: string;
  /** Laid over this process's variables. */
  env?: Record<string, string | undefined>;
}

/** What `on` can listen for, by name. `request` and `message` hold ids such as `r12` and `c4`. */
export interface Events {
  network: { url: string; method: string; status: number; type: string; failure?: string; request: string };
  console: { type: string; text: string; message: string };
  error: { description: string; message: string };
  dialog: { type: string; message: string };
  download: { guid: string; state: string; name: string; url: string; path?: string };
}

export interface Connection {
  /** Any command, as the words that the CLI would get. */
  command(argv: string[], options?: { stdin?: string }): Promise<Result>;
  /** Returns the way to stop listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name] & { tab?: string }) => void): () => void;
  /** Waits for the commands that are running, then lets go. The browser stays; `close` is what ends it. */
  disconnect(): Promise<void>;
}

/** The flags of every command. */
export interface Flags {
  /** A separate browser with a daemon of its own */
  session?: string;
  /** Hold an action's page changes back for the next action, or for `changes` */
  brief?: boolean;
  /** Deadline: by default 5s to find an element, 30s otherwise */
  timeout?: Duration;
  /** After an action, wait for this to show */
  until?: string;
  /** Seconds to wait for the target to match */
  wait?: number | string;
  /** Look for the target in the record or section with this text */
  in?: string;
  /** Pick one of several matches, from 0 */
  nth?: number;
  /** Aim at a tab without selecting it */
  tab?: string;
  /** Aim at the frame whose URL contains this */
  frame?: string;
  /** Do not cut the output */
  all?: boolean;
  /** Show passwords, tokens and other secrets */
  reveal?: boolean;
  /** Another key whose values are secrets; may be repeated */
  secretKey?: string | string[];
  /** With --json or --interactive, list the requests that each action made */
  debug?: boolean;
  /** The browser to start */
  executablePath?: string;
  /** Show the browser window */
  headed?: boolean;
  /** An extra browser argument; may be repeated */
  chromeArg?: string | string[];
  /** No window, which is the default */
  headless?: boolean;
  /** Chrome's stable, beta, dev or canary */
  channel?: string;
  /** A profile that lasts */
  profile?: string;
  /** A throwaway profile, which is the default */
  isolated?: boolean;
  /** An unpacked extension; may be repeated */
  extension?: string | string[];
  /** The proxy to go through */
  proxy?: string;
  /** Hosts that skip the proxy */
  proxyBypass?: string;
  /** Attach to the browser on this debugging port */
  port?: number;
  /** Attach to the browser at this http or ws address */
  cdp?: string;
  /** A header for --cdp; may be repeated */
  cdpHeader?: string | string[];
  /** Attach to your running Chrome */
  autoConnect?: boolean;
  /** Run on a cloud provider or a Selenium Grid */
  provider?: string;
  /** The only hosts that the browser may reach */
  allowedDomains?: string;
  /** Run no script of yours in a page, until the session is closed */
  noEval?: boolean;
  /** Wrap what comes from pages in markers */
  contentBoundaries?: boolean;
  /** Under MCP, a folder whose files may be used */
  workspace?: string | string[];
  /** Under MCP, let any file be used */
  allowUnrestrictedPaths?: boolean;
  /** As --no-performance-crux, never ask for field data */
  performanceCrux?: boolean;
  /** Earlier pages whose requests and messages are kept (3) */
  keepNavigations?: number;
  /** End the session after this long unused (1h); 0 for never */
  idleTimeout?: Duration;
}

export interface Options extends Flags {
  /** For a command that reads standard input. */
  stdin?: string;
}

/** Each command's own fields in its envelope. */
export interface Results {
  'open': { data: { error?: string; loading: boolean; redirects: number[]; snapshot?: string; status?: number; stayed?: true; title: string; url: string } };
  'back': { data: { error?: string; loading: boolean; redirects: number[]; snapshot?: string; status?: number; stayed?: true; title: string; url: string } };
  'forward': { data: { error?: string; loading: boolean; redirects: number[]; snapshot?: string; status?: number; stayed?: true; title: string; url: string } };
  'reload': { data: { error?: string; loading: boolean; redirects: number[]; snapshot?: string; status?: number; stayed?: true; title: string; url: string } };
  'close': { data: { closed: (string)[] } };
  'restart': { data: { attached: boolean; browser: string; tab: string } };
  'snapshot': { data: string; refs: { [key: string]: { name: string; role: string } } };
  'changes': { data: { tabs: (string)[] } };
  'get text': { data: string | boolean };
  'get html': { data: string | boolean };
  'get value': { data: string | boolean };
  'get attr': { data: string };
  'get count': { data: number };
  'get url': { data: string };
  'get title': { data: string };
  'is visible': { data: string | boolean };
  'is enabled': { data: string | boolean };
  'is checked': { data: string | boolean };
  'boundingbox': { data: { height: number; width: number; x: number; y: number } };
  'eval': { data: unknown };
  'text': { data: string };
  'read': { data: string };
  'extract': { data: { columns: (string)[]; complete: boolean; count: number; pages: number; path?: string; records?: { [key: string]: string }[]; summary: string } };
  'find role': { data: { context?: string; frame?: string; hidden?: true; line: string; name: string; ref: string; role: string }[] };
  'find text': { data: { context?: string; frame?: string; hidden?: true; line: string; name: string; ref: string; role: string }[] };
  'find label': { data: { context?: string; frame?: string; hidden?: true; line: string; name: string; ref: string; role: string }[] };
  'find placeholder': { data: { context?: string; frame?: string; hidden?: true; line: string; name: string; ref: string; role: string }[] };
  'find testid': { data: { context?: string; frame?: string; hidden?: true; line: string; name: string; ref: string; role: string }[] };
  'styles': { data: string | { computed?: { [key: string]: string }; element: { context?: string; name: string; ref: string; role: string }; rules: { declarations: { except?: (string)[]; important: boolean; name: string; value: string; wins: boolean }[]; inheritedFrom?: string; selector: string; source?: string; within: (string)[] }[]; total: number } };
  'why': { data: { element: { context?: string; name: string; ref: string; role: string }; needsScrolling: boolean; reasons: { cause: string; prevents: "clicking" | "seeing"; rules: { declarations: unknown[]; inheritedFrom?: string; selector: string; source?: string; within: (string)[] }[] }[] } };
  'page-info': { data: { dialog: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" }; url: string } | { height: number; pageHeight: number; pageWidth: number; pixelRatio: number; readyState: string; scrollX: number; scrollY: number; title: string; tooWide?: { element: { context?: string; name: string; ref: string; role: string }; reach: number; rules: { declarations: unknown[]; inheritedFrom?: string; selector: string; source?: string; within: (string)[] }[] }[]; url: string; width: number } };
  'frames': { data: { crossSite?: true; frames: { crossSite?: true; frames: { crossSite?: true; frames: unknown[]; name?: string; url: string }[]; name?: string; url: string }[]; name?: string; url: string } };
  'cdp': { data: unknown };
  'events': { data: { kind: "dialog" | "download" | "lifecycle" | "navigation" | "tab"; tab?: string; text: string; time: number }[] };
  'click': { data: { done?: "chosen" | "scripted"; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'dblclick': { data: { done?: "chosen" | "scripted"; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'tap': { data: { done?: "chosen" | "scripted"; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'hover': { data: { done?: "chosen" | "scripted"; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'focus': { data: { element: { context?: string; name: string; ref: string; role: string } } };
  'fill': { data: { boxes?: number; element: { context?: string; name: string; ref: string; role: string }; secret: boolean; uncommitted?: boolean; unverified?: string; value?: string }[] };
  'type': { data: { boxes?: number; element: { context?: string; name: string; ref: string; role: string }; secret: boolean; uncommitted?: boolean; unverified?: string; value?: string } };
  'press': { data: { element: { context?: string; name: string; ref: string; role: string }; focused?: undefined } | { element: { context?: string; name: string; ref: string; role: string }; focused?: { context?: string; name: string; ref: string; role: string } } };
  'select': { data: { chosen: (string)[]; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'check': { data: { changed: boolean; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'uncheck': { data: { changed: boolean; element: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'clear': { data: { boxes?: number; element: { context?: string; name: string; ref: string; role: string }; secret: boolean; uncommitted?: boolean; unverified?: string; value?: string } };
  'selectall': { data: { element: { context?: string; name: string; ref: string; role: string } } };
  'dispatch': { data: { cancelled: boolean; element: { context?: string; name: string; ref: string; role: string } } };
  'scroll': { data: { at: { x: number; y: number }; found?: string; frame?: number; max: { x: number; y: number }; moved: { x: number; y: number }; pane?: number; wheel?: { at: { x: number; y: number }; by: { x: number; y: number } }; within?: string } };
  'scrollintoview': { data: { element: { context?: string; name: string; ref: string; role: string } } };
  'drag': { data: { element: { context?: string; name: string; ref: string; role: string }; to: { context?: string; name: string; ref: string; role: string }; unverified?: string } };
  'keydown': { data: { held: (string)[] } };
  'keyup': { data: { held: (string)[] } };
  'mouse move': { data: { x: number; y: number } };
  'mouse down': { data: { x: number; y: number } };
  'mouse up': { data: { x: number; y: number } };
  'mouse wheel': { data: { x: number; y: number } };
  'clipboard get': { data: string };
  'clipboard set': { data: { characters: number } };
  'addstyle': { data: { rules: number } };
  'pause': { data: string };
  'resume': { data: string };
  'upload': { data: { dropped?: true; element: { context?: string; name: string; ref: string; role: string }; files: { name: string; size: number }[]; unverified?: string } };
  'download-path': { data: { path: string | null } };
  'wait download': { data: { bytes: number; error?: string; guid: string; name: string; path?: string; state: "canceled" | "completed" | "failed" | "inProgress"; tab: string; url: string } };
  'dialog accept': { data: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" } };
  'dialog dismiss': { data: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" } };
  'dialog info': { data: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" } | null };
  'webmcp list': { data: { description: string; frame?: string; inputSchema: unknown; name: string; readOnly?: true }[] };
  'webmcp call': { data: { result: unknown; unanswered?: string } };
  'wait': { data: string };
  'wait load': { data: string };
  'wait element': { data: string };
  'wait text': { data: string };
  'wait url': { data: string };
  'wait js': { data: string };
  'wait dialog': { data: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" } };
  'wait networkidle': { data: string };
  'wait network': { data: { failure?: string; id: string; line: string; method: string; mimeType?: string; ms?: number; operation?: string; pending: boolean; size: number; status?: number; type: string; url: string } };
  'wait console': { data: { count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; type: string; uncaught: boolean; worker?: string } };
  'wait error': { data: { count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; type: string; uncaught: boolean; worker?: string } };
  'wait update': { data: { errors: { count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; type: string; uncaught: boolean; worker?: string }[]; files: (string)[] } };
  'tab list': { data: { context?: string; id: string; selected: boolean; state?: string; title: string; url: string }[] };
  'tab new': { data: { error?: string; id: string; loading: boolean; redirects: number[]; status?: number; title: string; url: string } };
  'tab switch': { data: { context?: string; id: string; selected: boolean; state?: string; title: string; url: string } };
  'tab close': { data: { closed: string; selected?: { context?: string; id: string; selected: boolean; state?: string; title: string; url: string } } };
  'window new': { data: { error?: string; id: string; loading: boolean; redirects: number[]; status?: number; title: string; url: string } };
  'network list': { data: { failure?: string; id: string; line: string; method: string; mimeType?: string; ms?: number; operation?: string; pending: boolean; size: number; status?: number; type: string; url: string }[] };
  'network get': { data: string | { droppedMessages?: number; failure?: string; id: string; initiator: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; line: string; messages?: { data: string; event?: string; sent: boolean; time: number }[]; method: string; mimeType?: string; ms?: number; operation?: string; pending: boolean; redirectedFrom?: string; redirectedTo?: string; requestBody?: string; requestHeaders: { [key: string]: string }; responseBody?: string; responseHeaders: { [key: string]: string }; size: number; status?: number; timings?: { blocked: number; connect: number; dns: number; receive: number; send: number; ssl: number; wait: number }; type: string; url: string } };
  'network search': { data: { droppedMessages: number; matches: { exact: boolean; id: string; message?: number; path?: string; request: string; value: unknown }[]; more: number; unsearched: number } };
  'network resend': { data: { body: string; failure?: string; id: string; line: string; method: string; mimeType?: string; ms?: number; operation?: string; pending: boolean; size: number; status?: number; type: string; url: string } };
  'network clear': { data: { cleared: number } };
  'analyze': { data: { endpoints: { auth: ({ scheme: string; type: "http" } | { in: "cookie" | "header" | "query"; name: string; type: "apiKey" })[][]; count: number; example: string; graphql?: { count: number; operation: string; response?: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown }; variables?: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown } }[]; method: string; origin: string; path: string; pathParameters: { name: string; required: boolean; schema: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown } }[]; queryParameters: { name: string; required: boolean; schema: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown } }[]; request?: { [key: string]: { schema?: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown } } }; responses: { [key: string]: { [key: string]: { schema?: unknown } } } }[]; openapi?: string; streams: { example: string; kind: "events" | "websocket"; messages: { count: number; direction: "received" | "sent"; name?: string; schema: { additionalProperties?: unknown; anyOf?: unknown; items?: unknown; properties?: unknown; required?: unknown; type?: unknown } }[]; origin: string; path: string }[] } };
  'har': { data: { entries: number; path: string } };
  'intercept mock': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean } };
  'intercept redirect': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean } };
  'intercept fail': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean } };
  'intercept delay': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean } };
  'intercept har': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean } };
  'intercept list': { data: { bytes?: number; delay?: number; entries?: number; hits: number; kind: "delay" | "fail" | "har" | "mock" | "redirect"; method?: string; pattern: string; status?: number; times?: number; type?: "document" | "fetch" | "font" | "image" | "media" | "other" | "script" | "stylesheet" | "xhr"; url?: string; withCredentials?: boolean }[] };
  'intercept remove': { data: { removed: number } };
  'intercept clear': { data: { removed: number } };
  'console list': { data: { count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; type: string; uncaught: boolean; worker?: string }[] };
  'console get': { data: { args: (string)[]; count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; time: string; type: string; uncaught: boolean; worker?: string } };
  'console clear': { data: { cleared: number } };
  'errors': { data: { beforeUpdate?: true; count: number; id: string; level: "debug" | "error" | "info" | "log" | "warning"; line: string; source?: string; stack?: { async?: string; code?: string; column: number; file: string; functionName?: string; line: number; mapped: boolean; thirdParty: boolean }[]; text: string; type: string; uncaught: boolean; worker?: string }[] };
  'errors clear': { data: { cleared: number } };
  'inspect': { data: { code?: string; components: { name: string; props: { [key: string]: unknown }; server?: true; source?: string; state: { [key: string]: unknown }; usedAt?: string }[]; element: { context?: string; name: string; ref: string; role: string }; framework?: "React" | "Vue"; handlers: { code?: string; event: string; library?: string; on?: string; source?: string }[]; libraryComponents: number; locator: string; production?: true; source?: string } };
  'renders': { data: { failure?: { code: "already-recording" | "ambiguous" | "analysis-failed" | "attach-failed" | "audit-failed" | "bad-encoding" | "bad-extension" | "bad-file" | "bad-har" | "blocked-domain" | "blocked-path" | "blocked-script" | "browser-failed" | "browser-gone" | "cancelled" | "click-lost" | "clipboard" | "compile-error" | "config-refused" | "cookie-expired" | "cookie-kept" | "cookie-refused" | "cookies-refused" | "cookies-unreadable" | "covered" | "crashed" | "daemon" | "daemon-failed" | "daemon-lost" | "dialog" | "different" | "disabled" | "disconnected" | "disk-full" | "document-gone" | "download-failed" | "drop-refused" | "empty-state" | "ffmpeg-failed" | "file-exists" | "form-result" | "frame-gone" | "frame-silent" | "hidden" | "home-unusable" | "in-component" | "in-editor" | "incomplete" | "internal" | "invalid-css" | "invalid-value" | "keeper-lost" | "launch-conflict" | "leak" | "login-failed" | "login-incomplete" | "login-unconfirmed" | "missed" | "missing-variable" | "moving" | "navigated" | "navigation-failed" | "newer-file" | "no-attribute" | "no-body" | "no-browser" | "no-chooser" | "no-cookies" | "no-dev-server" | "no-dialog" | "no-ffmpeg" | "no-frame" | "no-frame-drawn" | "no-framework" | "no-history" | "no-insight" | "no-interpreter" | "no-key" | "no-login-form" | "no-message" | "no-option" | "no-page" | "no-profile" | "no-request" | "no-rule" | "no-script" | "no-site" | "no-statement" | "no-steps" | "no-such-match" | "no-tab" | "no-trace" | "no-value" | "node-gone" | "not-a-flow" | "not-a-list" | "not-a-page" | "not-allowed" | "not-checkable" | "not-delivered" | "not-editable" | "not-exportable" | "not-focusable" | "not-found" | "not-http" | "not-hydrated" | "not-paused" | "not-png" | "not-recording" | "not-released" | "not-selected" | "not-toggled" | "not-uploaded" | "off-screen" | "paused" | "profile-in-use" | "protocol" | "provider" | "read-failed" | "readonly" | "request-failed" | "runtime" | "sandboxed" | "script-error" | "session-lost" | "stale" | "step-failed" | "storage-failed" | "system" | "tab-in-use" | "target-closed" | "terminated" | "timeout" | "too-large" | "too-long" | "tool-failed" | "unhealthy" | "unknown-ref" | "unsupported" | "usage" | "value-mismatch" | "version-mismatch" | "worker-failed" | "write-failed" | "wrong-files" | "wrong-frame" | "wrong-origin" | "wrong-tab"; message: string; next?: string; place?: { column: number; line: number } }; steps: (string)[]; unverified?: string } };
  'debug': { data: { failure?: { code: "already-recording" | "ambiguous" | "analysis-failed" | "attach-failed" | "audit-failed" | "bad-encoding" | "bad-extension" | "bad-file" | "bad-har" | "blocked-domain" | "blocked-path" | "blocked-script" | "browser-failed" | "browser-gone" | "cancelled" | "click-lost" | "clipboard" | "compile-error" | "config-refused" | "cookie-expired" | "cookie-kept" | "cookie-refused" | "cookies-refused" | "cookies-unreadable" | "covered" | "crashed" | "daemon" | "daemon-failed" | "daemon-lost" | "dialog" | "different" | "disabled" | "disconnected" | "disk-full" | "document-gone" | "download-failed" | "drop-refused" | "empty-state" | "ffmpeg-failed" | "file-exists" | "form-result" | "frame-gone" | "frame-silent" | "hidden" | "home-unusable" | "in-component" | "in-editor" | "incomplete" | "internal" | "invalid-css" | "invalid-value" | "keeper-lost" | "launch-conflict" | "leak" | "login-failed" | "login-incomplete" | "login-unconfirmed" | "missed" | "missing-variable" | "moving" | "navigated" | "navigation-failed" | "newer-file" | "no-attribute" | "no-body" | "no-browser" | "no-chooser" | "no-cookies" | "no-dev-server" | "no-dialog" | "no-ffmpeg" | "no-frame" | "no-frame-drawn" | "no-framework" | "no-history" | "no-insight" | "no-interpreter" | "no-key" | "no-login-form" | "no-message" | "no-option" | "no-page" | "no-profile" | "no-request" | "no-rule" | "no-script" | "no-site" | "no-statement" | "no-steps" | "no-such-match" | "no-tab" | "no-trace" | "no-value" | "node-gone" | "not-a-flow" | "not-a-list" | "not-a-page" | "not-allowed" | "not-checkable" | "not-delivered" | "not-editable" | "not-exportable" | "not-focusable" | "not-found" | "not-http" | "not-hydrated" | "not-paused" | "not-png" | "not-recording" | "not-released" | "not-selected" | "not-toggled" | "not-uploaded" | "off-screen" | "paused" | "profile-in-use" | "protocol" | "provider" | "read-failed" | "readonly" | "request-failed" | "runtime" | "sandboxed" | "script-error" | "session-lost" | "stale" | "step-failed" | "storage-failed" | "system" | "tab-in-use" | "target-closed" | "terminated" | "timeout" | "too-large" | "too-long" | "tool-failed" | "unhealthy" | "unknown-ref" | "unsupported" | "usage" | "value-mismatch" | "version-mismatch" | "worker-failed" | "write-failed" | "wrong-files" | "wrong-frame" | "wrong-origin" | "wrong-tab"; message: string; next?: string; place?: { column: number; line: number } }; steps: (string)[]; unverified?: string } };
  'debug clear': { data: { removed: number } };
  'leak': { data: { failure?: { code: "already-recording" | "ambiguous" | "analysis-failed" | "attach-failed" | "audit-failed" | "bad-encoding" | "bad-extension" | "bad-file" | "bad-har" | "blocked-domain" | "blocked-path" | "blocked-script" | "browser-failed" | "browser-gone" | "cancelled" | "click-lost" | "clipboard" | "compile-error" | "config-refused" | "cookie-expired" | "cookie-kept" | "cookie-refused" | "cookies-refused" | "cookies-unreadable" | "covered" | "crashed" | "daemon" | "daemon-failed" | "daemon-lost" | "dialog" | "different" | "disabled" | "disconnected" | "disk-full" | "document-gone" | "download-failed" | "drop-refused" | "empty-state" | "ffmpeg-failed" | "file-exists" | "form-result" | "frame-gone" | "frame-silent" | "hidden" | "home-unusable" | "in-component" | "in-editor" | "incomplete" | "internal" | "invalid-css" | "invalid-value" | "keeper-lost" | "launch-conflict" | "leak" | "login-failed" | "login-incomplete" | "login-unconfirmed" | "missed" | "missing-variable" | "moving" | "navigated" | "navigation-failed" | "newer-file" | "no-attribute" | "no-body" | "no-browser" | "no-chooser" | "no-cookies" | "no-dev-server" | "no-dialog" | "no-ffmpeg" | "no-frame" | "no-frame-drawn" | "no-framework" | "no-history" | "no-insight" | "no-interpreter" | "no-key" | "no-login-form" | "no-message" | "no-option" | "no-page" | "no-profile" | "no-request" | "no-rule" | "no-script" | "no-site" | "no-statement" | "no-steps" | "no-such-match" | "no-tab" | "no-trace" | "no-value" | "node-gone" | "not-a-flow" | "not-a-list" | "not-a-page" | "not-allowed" | "not-checkable" | "not-delivered" | "not-editable" | "not-exportable" | "not-focusable" | "not-found" | "not-http" | "not-hydrated" | "not-paused" | "not-png" | "not-recording" | "not-released" | "not-selected" | "not-toggled" | "not-uploaded" | "off-screen" | "paused" | "profile-in-use" | "protocol" | "provider" | "read-failed" | "readonly" | "request-failed" | "runtime" | "sandboxed" | "script-error" | "session-lost" | "stale" | "step-failed" | "storage-failed" | "system" | "tab-in-use" | "target-closed" | "terminated" | "timeout" | "too-large" | "too-long" | "tool-failed" | "unhealthy" | "unknown-ref" | "unsupported" | "usage" | "value-mismatch" | "version-mismatch" | "worker-failed" | "write-failed" | "wrong-files" | "wrong-frame" | "wrong-origin" | "wrong-tab"; message: string; next?: string; place?: { column: number; line: number } }; steps: (string)[]; unverified?: string } };
  'heap summary': { data: { bytes: number; classes: { bytes: number; count: number; name: string; retained: number }[]; detachedNodes: number; objects: number } };
  'heap diff': { data: { bytes: number; classes: { bytes: number; count: number; name: string }[]; objects: number } };
  'heap why': { data: { count: number; retentions: { count: number; id: number; path: string; retained: number; script?: string }[]; ways: number } };
  'a11y': { data: { documents: number; findings: { elements: { context?: string; detail?: string; guessed?: true; name: string; ref: string; role: string; source?: string }[]; help: string; impact: string; rule: string; total: number }[]; tabStops?: number; undecided: { [key: string]: number } } };
  'script': { data: unknown; line?: number; logs: (string)[]; steps: (string)[] };
  'get dom': { data?: string | boolean | (string | boolean)[] };
  'journal': { data: { byPerson?: boolean; number: number; step: string; tab?: string }[] };
  'record': { data: { doubts: { step: number; text: string }[]; errors: number; failures: (string)[]; path: string; requests: number; steps: number; variables: (string)[] } };
  'diff': { data: { differences: { field?: string; kind: "added" | "count" | "error" | "failed" | "field" | "removed" | "status" | "url"; request?: string; step?: number; text: string }[]; name: string; steps: (string)[] } };
  'replay': { data: { flows: { differences: { field?: string; kind: "added" | "count" | "error" | "failed" | "field" | "removed" | "status" | "url"; request?: string; step?: number; text: string }[]; ms: number; name: string; newFailures?: (string)[]; path: string; steps: { ms: number; status: "different" | "failed" | "passed" | "skipped"; text: string }[]; updated?: boolean }[]; reports: (string)[] } };
  'export': { data: string | { path: string } };
  'watch': { data: { url: string } };
  'watch stop': { data: { stopped: boolean } };
  'ask': { data: { comment?: string; endedBy: "done" | "until"; picked?: { code?: string; components: { name: string; props: { [key: string]: unknown }; server?: true; source?: string; state: { [key: string]: unknown }; usedAt?: string }[]; element: { context?: string; name: string; ref: string; role: string }; framework?: "React" | "Vue"; handlers: { code?: string; event: string; library?: string; on?: string; source?: string }[]; libraryComponents: number; locator: string; picture?: string; production?: true; source?: string }; steps: { command: string; tab: string; text: string }[]; title: string; until?: { expected: string; met: boolean }; url: string } };
  'screenshot': { data: { cut?: string; format: "jpeg" | "png" | "webp"; height: number; legend?: { line: string; ref: string }[]; path: string; width: number } };
  'diff-screenshot': { data: { changed: number; diff?: string; percent: number; sizes?: (string)[]; total: number; within?: { height: number; width: number; x: number; y: number } } };
  'pdf': { data: { bytes: number; path: string } };
  'video start': { data: { path: string } };
  'video stop': { data: { bytes: number; duration: number; path: string } };
  'perf': { data: { bytes: number; duration: number; earlierPeriods: (string)[]; field?: { cls?: number; device: "desktop" | "phone"; fcp?: number; inp?: number; lcp?: number; scope: "origin" | "page" } | { none: string }; lost?: string; path: string; periods: { causes: (string)[]; id: string; insights: { name: string; savings?: string; state: "fail" | "informative" | "pass" | "unknown" | "unseen" }[]; isLoad: boolean; lcpElement?: string; metrics: { blockingTime: number; cls: number; fcp?: number; inp?: number; lcp?: number; lcpPhases?: { loadDelay?: number; loadDuration?: number; renderDelay?: number; ttfb?: number } }; samplerDelay: number; smallerCauses: number; url: string }[]; sideTab?: { id: string; of: string; open: boolean }; throttling: string; tracks: { group?: string; name: string }[]; unfinished?: string } };
  'trace start': { data: { bytes: number; duration: number; earlierPeriods: (string)[]; field?: { cls?: number; device: "desktop" | "phone"; fcp?: number; inp?: number; lcp?: number; scope: "origin" | "page" } | { none: string }; lost?: string; path: string; periods: { causes: (string)[]; id: string; insights: { name: string; savings?: string; state: "fail" | "informative" | "pass" | "unknown" | "unseen" }[]; isLoad: boolean; lcpElement?: string; metrics: { blockingTime: number; cls: number; fcp?: number; inp?: number; lcp?: number; lcpPhases?: { loadDelay?: number; loadDuration?: number; renderDelay?: number; ttfb?: number } }; samplerDelay: number; smallerCauses: number; url: string }[]; sideTab?: { id: string; of: string; open: boolean }; throttling: string; tracks: { group?: string; name: string }[]; unfinished?: string } | { sideTabOf?: string; tab: string; throttling: string } };
  'trace stop': { data: { bytes: number; duration: number; earlierPeriods: (string)[]; field?: { cls?: number; device: "desktop" | "phone"; fcp?: number; inp?: number; lcp?: number; scope: "origin" | "page" } | { none: string }; lost?: string; path: string; periods: { causes: (string)[]; id: string; insights: { name: string; savings?: string; state: "fail" | "informative" | "pass" | "unknown" | "unseen" }[]; isLoad: boolean; lcpElement?: string; metrics: { blockingTime: number; cls: number; fcp?: number; inp?: number; lcp?: number; lcpPhases?: { loadDelay?: number; loadDuration?: number; renderDelay?: number; ttfb?: number } }; samplerDelay: number; smallerCauses: number; url: string }[]; sideTab?: { id: string; of: string; open: boolean }; throttling: string; tracks: { group?: string; name: string }[]; unfinished?: string } };
  'trace insight': { data: { docs?: string; lines: (string)[]; name: string; savings?: string; state: "fail" | "informative" | "pass" | "unknown" | "unseen"; title: string } };
  'trace track': { data: { bounds: { max: number; min: number }; count: number; entries: { duration: number; name: string; start: number }[]; group?: string; name: string; totals: { count: number; duration: number; name: string }[] } };
  'profiler start': { data: { tab: string } };
  'profiler stop': { data: { duration: number; functions: { name: string; self: number; total: number }[]; path: string; restarted: boolean } };
  'heap snapshot': { data: { bytes: number; objects: number; path: string } };
  'audit': { data: { failed: { category: string; count: number; culprits: { path?: string; ref?: string; text: string }[]; id: string; title: string; value?: string }[]; reports: { html: string; json: string }; scores: { [key: string]: number | null }; url: string; warnings: (string)[] } };
  'set': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; credentials: { [key: string]: { username: string } }; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; headers: { [key: string]: { [key: string]: string } }; ignoreHttpsErrors?: true; initScripts?: (string)[]; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; passkey?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set viewport': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set device': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set media': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set reduced-motion': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set contrast': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set forced-colors': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set offline': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set network': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set cpu': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set timezone': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set clock': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set locale': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set useragent': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set geolocation': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set permissions': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set ignore-https-errors': { data: { clock?: { from: string; offset: number }; contrast?: "custom" | "less" | "more"; cpu?: number; device?: { name: string; userAgent: string; viewport: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } }; forcedColors?: true; geolocation?: { latitude: number; longitude: number }; ignoreHttpsErrors?: true; locale?: string; media?: "dark" | "light" | "print"; network?: "Fast 3G" | "Fast 4G" | "Offline" | "Slow 3G" | "Slow 4G"; offline?: true; permissions?: { [key: string]: "denied" | "granted" }; reducedMotion?: true; timezone?: string; userAgent?: string; viewport?: { height: number; landscape?: boolean; mobile?: boolean; scale?: number; touch?: boolean; width: number } } };
  'set headers': { data: { headers: { [key: string]: { [key: string]: string } } } };
  'credentials': { data: { credentials: { [key: string]: { username: string } } } };
  'set reset': { data: { reset: true; tab?: string } };
  'init-script add': { data: { file: string } };
  'init-script list': { data: { bytes: number; file: string }[] };
  'init-script clear': { data: { removed: number } };
  'cookies list': { data: { _crHasCrossSiteAncestor?: boolean; domain: string; expires: number; httpOnly: boolean; name: string; partitionKey?: string; path: string; sameSite?: "Lax" | "None" | "Strict"; secure: boolean; value: string }[] };
  'cookies get': { data: { _crHasCrossSiteAncestor?: boolean; domain: string; expires: number; httpOnly: boolean; name: string; partitionKey?: string; path: string; sameSite?: "Lax" | "None" | "Strict"; secure: boolean; value: string } };
  'cookies set': { data: { _crHasCrossSiteAncestor?: boolean; domain: string; expires: number; httpOnly: boolean; name: string; partitionKey?: string; path: string; sameSite?: "Lax" | "None" | "Strict"; secure: boolean } };
  'cookies clear': { data: { removed: number } };
  'cookies import': { data: { domains: (string)[]; expired: number; imported: number } };
  'storage local': { data: string | { [key: string]: string } };
  'storage local get': { data: string | { [key: string]: string } };
  'storage local set': { data: { key: string } };
  'storage local clear': { data: { removed: number } };
  'storage session': { data: string | { [key: string]: string } };
  'storage session get': { data: string | { [key: string]: string } };
  'storage session set': { data: { key: string } };
  'storage session clear': { data: { removed: number } };
  'state save': { data: { cookies: number; indexedDB: number; localStorage: number; omitted: (string)[]; origins: number; passkeys?: number; path: string; replaced?: { cookies: number; indexedDB: number; localStorage: number; origins: number; passkeys?: number; sessionStorage: number }; sessionStorage: number } };
  'state load': { data: { cookies: number; expired: number; indexedDB: number; localStorage: number; omitted: (string)[]; origins: number; overwritten: number; passkeys?: number; sessionStorage: number } };
  'state list': { data: ({ cookies: number; error?: undefined; indexedDB: number; localStorage: number; name: string; origins: number; passkeys?: number; path: string; savedAt: string; sessionStorage: number } | { error: string; name: string; path: string })[] };
  'state delete': { data: { deleted: string } };
  'auth save': { data: { key: string; name: string; origin: string } };
  'auth login': { data: { evidence: string; url: string; username: string } };
  'auth list': { data: ({ hasTotp?: true; name: string; until?: string; url: string; username: string } | { error: string; name: string })[] };
  'auth show': { data: { hasTotp?: true; name: string; until?: string; url: string; username: string } };
  'auth delete': { data: { deleted: string } };
  'passkey on': { data: { count: number; on: boolean } };
  'passkey off': { data: { on: boolean } };
  'passkey list': { data: { signCount: number; site?: string; user?: string }[] };
  'status': { data: { browser?: undefined; browserPid?: undefined; ended?: string; endpoint?: undefined; flags?: undefined; pid?: undefined; profile?: undefined; running: false; selected?: undefined; session: string; starting: boolean; stuckPid?: number; tabs?: undefined; version?: undefined } | { browser: string; browserPid?: number; ended?: undefined; endpoint: string; flags: (string)[]; pid: number; profile?: string; running: true; selected?: string; session: string; starting?: undefined; stuckPid?: undefined; tabs: { crashed: boolean; dialog?: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" }; id: string; url: string }[]; version: string } };
  'session list': { data: ({ browser?: undefined; browserPid?: undefined; ended?: string; endpoint?: undefined; flags?: undefined; pid?: undefined; profile?: undefined; running: false; selected?: undefined; session: string; starting: boolean; stuckPid?: number; tabs?: undefined; version?: undefined } | { browser: string; browserPid?: number; ended?: undefined; endpoint: string; flags: (string)[]; pid: number; profile?: string; running: true; selected?: string; session: string; starting?: undefined; stuckPid?: undefined; tabs: { crashed: boolean; dialog?: { defaultValue?: string; message: string; type: "alert" | "beforeunload" | "confirm" | "passkey" | "prompt" }; id: string; url: string }[]; version: string })[] };
  'doctor': { data: { check: string; detail: string; ok: boolean; remedy?: string }[] };
  'find-chrome': { data: string };
  'cloud start': { data: { cdpUrl?: string; id: string; liveUrl?: string; provider: string } };
  'cloud list': { data: { id: string; started?: string; status?: string }[] };
  'cloud stop': { data: { id: string; provider: string } };
  'cloud profiles': { data: { domains?: (string)[]; id: string; name?: string }[] };
  'local-profiles': { data: { browser: string; dataFolder: string; folder: string; name: string }[] };
  'sync-profile': { data: { cookies: number; domains: (string)[]; profile: string; provider: string; refused: number; unreadable: number } };
  'install': { data: { browser: string; client: string } };
  'init': { data: { kept: (string)[]; skills: (string)[]; workspace: string } };
  'skills': { data: string };
  'completion': { data: string };
  'help': { data: string };
  'version': { data: string };
}

/** A method rejects with a PagehandError when its command fails. */
export interface Pagehand extends Connection {
  /** Load a page, starting the browser if need be. */
  open(flags?: Options & {
    /** Show only the controls, as snapshot -i does */
    interactive?: boolean;
  }): Promise<ActionResult<Results['open']>>;
  /** Load a page, starting the browser if need be. */
  open(url: string, flags?: Options & {
    /** Show only the controls, as snapshot -i does */
    interactive?: boolean;
  }): Promise<ActionResult<Results['open']>>;
  /** Go back in the history. */
  back(flags?: Options): Promise<ActionResult<Results['back']>>;
  /** Go forward in the history. */
  forward(flags?: Options): Promise<ActionResult<Results['forward']>>;
  /** Load the page again. */
  reload(flags?: Options & {
    /** Ignore the cache */
    hard?: boolean;
  }): Promise<ActionResult<Results['reload']>>;
  /** End the session, or with --all every session. */
  close(flags?: Options): Promise<ActionResult<Results['close']>>;
  /** Start a fresh browser, with any new launch flags. */
  restart(flags?: Options): Promise<ActionResult<Results['restart']>>;
  /** An outline of the page's text and controls, with refs. */
  snapshot(flags?: Options & {
    /** Only controls and alerts */
    interactive?: boolean;
    /** Without the lines that only give structure */
    compact?: boolean;
    /** Only lines indented at most this deep */
    depth?: number;
    /** Only this element and what it holds */
    selector?: string;
    /** Only what is on screen */
    viewport?: boolean;
    /** Only what has changed since the last snapshot with the same flags */
    diff?: boolean;
    /** With the address of each link */
    urls?: boolean;
    /** Also save a screenshot with the refs drawn on it */
    annotate?: boolean;
  }): Promise<Result<Results['snapshot']>>;
  /** What actions with --brief have changed and not shown. */
  changes(flags?: Options): Promise<Result<Results['changes']>>;
  /** An element's visible text. */
  getText(target: string, flags?: Options): Promise<Result<Results['get text']>>;
  /** An element's inner HTML. */
  getHtml(target: string, flags?: Options): Promise<Result<Results['get html']>>;
  /** A field's value. */
  getValue(target: string, flags?: Options): Promise<Result<Results['get value']>>;
  /** An attribute's value. */
  getAttr(target: string, name: string | number, flags?: Options): Promise<Result<Results['get attr']>>;
  /** How many elements match, in all frames. */
  getCount(selector: string, flags?: Options): Promise<Result<Results['get count']>>;
  /** The page's address. */
  getUrl(flags?: Options): Promise<Result<Results['get url']>>;
  /** The page's title. */
  getTitle(flags?: Options): Promise<Result<Results['get title']>>;
  /** Whether an element can be seen. One that is missing, transparent or clipped to nothing cannot. */
  isVisible(target: string, flags?: Options): Promise<Result<Results['is visible']>>;
  /** Whether a control is enabled. */
  isEnabled(target: string, flags?: Options): Promise<Result<Results['is enabled']>>;
  /** Whether a checkbox, radio button or switch is checked. */
  isChecked(target: string, flags?: Options): Promise<Result<Results['is checked']>>;
  /** An element's place and size in the viewport. */
  boundingbox(target: string, flags?: Options): Promise<Result<Results['boundingbox']>>;
  /** Run JavaScript in the page. */
  eval(flags?: Options & {
    /** Read the script from a file */
    file?: string;
    /** A function gets every match of the target, however many */
    each?: boolean;
    /** Wait for what the script starts, and report it as an action does */
    settle?: boolean;
    /** Answer the script's dialogs: accept, dismiss, or a prompt's text */
    onDialog?: string;
  }): Promise<Result<Results['eval']>>;
  /** Run JavaScript in the page. */
  eval(js: string | number, flags?: Options & {
    /** Read the script from a file */
    file?: string;
    /** A function gets every match of the target, however many */
    each?: boolean;
    /** Wait for what the script starts, and report it as an action does */
    settle?: boolean;
    /** Answer the script's dialogs: accept, dismiss, or a prompt's text */
    onDialog?: string;
  }): Promise<Result<Results['eval']>>;
  /** Run JavaScript in the page. */
  eval(js: string | number, targets: string | number | Array<string | number>, flags?: Options & {
    /** Read the script from a file */
    file?: string;
    /** A function gets every match of the target, however many */
    each?: boolean;
    /** Wait for what the script starts, and report it as an action does */
    settle?: boolean;
    /** Answer the script's dialogs: accept, dismiss, or a prompt's text */
    onDialog?: string;
  }): Promise<Result<Results['eval']>>;
  /** The visible text of the page or of an element, with that of its frames. */
  text(flags?: Options): Promise<Result<Results['text']>>;
  /** The visible text of the page or of an element, with that of its frames. */
  text(target: string, flags?: Options): Promise<Result<Results['text']>>;
  /** The main content, article or PDF as Markdown, or only the blocks that answer a question. */
  read(flags?: Options & {
    /** Only this element, with nothing left out; body for all the page */
    selector?: string;
    /** Words or a question */
    find?: string | number;
  }): Promise<Result<Results['read']>>;
  /** The main content, article or PDF as Markdown, or only the blocks that answer a question. */
  read(url: string, flags?: Options & {
    /** Only this element, with nothing left out; body for all the page */
    selector?: string;
    /** Words or a question */
    find?: string | number;
  }): Promise<Result<Results['read']>>;
  /** The records of a table, grid or list, by default the largest. */
  extract(flags?: Options & {
    /** Click this for each further page, until it is gone or disabled */
    next?: string;
    /** At most this many records (10000) */
    limit?: number;
    /** By default md, or what the file's name says */
    format?: 'json' | 'csv' | 'md';
    /** Write the records to this file */
    out?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['extract']>>;
  /** The records of a table, grid or list, by default the largest. */
  extract(target: string, flags?: Options & {
    /** Click this for each further page, until it is gone or disabled */
    next?: string;
    /** At most this many records (10000) */
    limit?: number;
    /** By default md, or what the file's name says */
    format?: 'json' | 'csv' | 'md';
    /** Write the records to this file */
    out?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['extract']>>;
  /** The elements with an ARIA role, with refs. */
  findRole(role: string | number, flags?: Options & {
    /** Only those whose name has this */
    name?: string | number;
  }): Promise<Result<Results['find role']>>;
  /** The elements that show a text, closest match first. */
  findText(value: string | number, flags?: Options): Promise<Result<Results['find text']>>;
  /** The fields with a label. */
  findLabel(value: string | number, flags?: Options): Promise<Result<Results['find label']>>;
  /** The fields with a placeholder. */
  findPlaceholder(value: string | number, flags?: Options): Promise<Result<Results['find placeholder']>>;
  /** The elements with this data-testid, data-test-id, data-test, data-cy or data-qa. */
  findTestid(value: string | number, flags?: Options): Promise<Result<Results['find testid']>>;
  /** A property's computed value, or the rules that apply, with file and line. */
  styles(target: string, flags?: Options & {
    /** With the rules, this property's computed value; may be repeated */
    computed?: string | number | Array<string | number>;
  }): Promise<Result<Results['styles']>>;
  /** A property's computed value, or the rules that apply, with file and line. */
  styles(target: string, property: string | number, flags?: Options & {
    /** With the rules, this property's computed value; may be repeated */
    computed?: string | number | Array<string | number>;
  }): Promise<Result<Results['styles']>>;
  /** Why an element cannot be seen or clicked: what is at fault, and its CSS rule. */
  why(target: string, flags?: Options): Promise<Result<Results['why']>>;
  /** The URL, title, ready state, viewport, scroll position and page size, with what makes it too wide; or the open dialog. */
  pageInfo(flags?: Options): Promise<Result<Results['page-info']>>;
  /** The frame tree. Aim at a frame with --frame and a part of its URL, or its name. */
  frames(flags?: Options): Promise<Result<Results['frames']>>;
  /** Any DevTools protocol call, on the page or on the browser as the method needs. */
  cdp(method: string | number, flags?: Options): Promise<Result<Results['cdp']>>;
  /** Any DevTools protocol call, on the page or on the browser as the method needs. */
  cdp(method: string | number, params: object | string, flags?: Options): Promise<Result<Results['cdp']>>;
  /** Recent lifecycle, navigation, dialog, tab and download events, oldest first. */
  events(flags?: Options): Promise<Result<Results['events']>>;
  /** Click an element. */
  click(target: string, flags?: Options & {
    button?: 'left' | 'right' | 'middle';
    /** 2 for a double click */
    clicks?: number;
    /** Keys to hold, as in Shift,Control */
    modifiers?: string | number;
    /** Open a link in a new tab */
    newTab?: boolean;
    /** Click by script where the pointer cannot reach */
    force?: boolean;
  }): Promise<ActionResult<Results['click']>>;
  /** Double-click an element. */
  dblclick(target: string, flags?: Options): Promise<ActionResult<Results['dblclick']>>;
  /** Touch an element. */
  tap(target: string, flags?: Options): Promise<ActionResult<Results['tap']>>;
  /** Move the pointer onto an element. */
  hover(target: string, flags?: Options): Promise<ActionResult<Results['hover']>>;
  /** Focus an element. */
  focus(target: string, flags?: Options): Promise<ActionResult<Results['focus']>>;
  /** Replace the value of one or more fields, and read each back. */
  fill(target: string, text: string, flags?: Options & {
    /** Press Enter afterwards */
    submit?: boolean;
    /** Each text is the name of a variable that holds it */
    fromEnv?: boolean;
  }): Promise<ActionResult<Results['fill']>>;
  /** Replace the value of one or more fields, and read each back. */
  fill(target: string, text: string, more: string | Array<string>, flags?: Options & {
    /** Press Enter afterwards */
    submit?: boolean;
    /** Each text is the name of a variable that holds it */
    fromEnv?: boolean;
  }): Promise<ActionResult<Results['fill']>>;
  /** Type key by key, after what the field holds. Without a target, into the focused element. */
  type(text: string, flags?: Options): Promise<ActionResult<Results['type']>>;
  /** Type key by key, after what the field holds. Without a target, into the focused element. */
  type(target: string, text: string, flags?: Options): Promise<ActionResult<Results['type']>>;
  /** Press keys, one after another. */
  press(key: string | number | Array<string | number>, flags?: Options & {
    /** Repeat them all */
    times?: number;
  }): Promise<ActionResult<Results['press']>>;
  /** Choose options of a list, native or drawn by the page, by label or value. */
  select(target: string, option: string | number | Array<string | number>, flags?: Options): Promise<ActionResult<Results['select']>>;
  /** Check a checkbox, radio button or switch. */
  check(target: string, flags?: Options): Promise<ActionResult<Results['check']>>;
  /** Uncheck a checkbox or switch. */
  uncheck(target: string, flags?: Options): Promise<ActionResult<Results['uncheck']>>;
  /** Empty a field. */
  clear(target: string, flags?: Options): Promise<ActionResult<Results['clear']>>;
  /** Select all of an element's text. */
  selectall(target: string, flags?: Options): Promise<ActionResult<Results['selectall']>>;
  /** Send a DOM event to an element by script. */
  dispatch(target: string, event: string | number, flags?: Options): Promise<ActionResult<Results['dispatch']>>;
  /** Scroll the page, or the pane at a place, and say how far it moved. */
  scroll(how: string | number | Array<string | number>, flags?: Options & {
    /** A place in the pane */
    at?: string;
  }): Promise<ActionResult<Results['scroll']>>;
  /** Scroll until an element is in sight. */
  scrollintoview(target: string, flags?: Options): Promise<ActionResult<Results['scrollintoview']>>;
  /** Drag one element or point onto another. */
  drag(from: string, onto: string, flags?: Options & {
    /** before, after, or x,y from the target's top left corner */
    to?: string | number;
  }): Promise<ActionResult<Results['drag']>>;
  /** Press a key, and hold it for the keys and clicks that follow. */
  keydown(key: string | number, flags?: Options): Promise<ActionResult<Results['keydown']>>;
  /** Release a key. */
  keyup(key: string | number, flags?: Options): Promise<ActionResult<Results['keyup']>>;
  /** Move the pointer to a point of the viewport. */
  mouseMove(x: number, y: number, flags?: Options): Promise<ActionResult<Results['mouse move']>>;
  /** Press a mouse button, and hold it. */
  mouseDown(flags?: Options): Promise<ActionResult<Results['mouse down']>>;
  /** Press a mouse button, and hold it. */
  mouseDown(button: 'left' | 'right' | 'middle', flags?: Options): Promise<ActionResult<Results['mouse down']>>;
  /** Release a mouse button. */
  mouseUp(flags?: Options): Promise<ActionResult<Results['mouse up']>>;
  /** Release a mouse button. */
  mouseUp(button: 'left' | 'right' | 'middle', flags?: Options): Promise<ActionResult<Results['mouse up']>>;
  /** Turn the wheel where the pointer is. */
  mouseWheel(dy: number, flags?: Options): Promise<ActionResult<Results['mouse wheel']>>;
  /** Turn the wheel where the pointer is. */
  mouseWheel(dy: number, dx: number, flags?: Options): Promise<ActionResult<Results['mouse wheel']>>;
  /** The text on the browser's clipboard. */
  clipboardGet(flags?: Options): Promise<Result<Results['clipboard get']>>;
  /** Put text on the browser's clipboard. */
  clipboardSet(text: string, flags?: Options): Promise<ActionResult<Results['clipboard set']>>;
  /** Add CSS to the page, until it is left. */
  addstyle(css: string | number, flags?: Options): Promise<ActionResult<Results['addstyle']>>;
  /** Stop the page's JavaScript. The page can still be read, and takes no input. */
  pause(flags?: Options): Promise<ActionResult<Results['pause']>>;
  /** Restart the page's JavaScript. */
  resume(flags?: Options): Promise<ActionResult<Results['resume']>>;
  /** Give files to a file input, hidden or not, a button that opens a chooser, or a drop zone. */
  upload(target: string, file: string | Array<string>, flags?: Options & {
    /** Give files that the input's accept list leaves out */
    force?: boolean;
  }): Promise<ActionResult<Results['upload']>>;
  /** Choose the folder for downloads, or show it. */
  downloadPath(flags?: Options): Promise<ActionResult<Results['download-path']>>;
  /** Choose the folder for downloads, or show it. */
  downloadPath(dir: string, flags?: Options): Promise<ActionResult<Results['download-path']>>;
  /** Wait for a download to end, and give its path. */
  waitDownload(flags?: Options): Promise<Result<Results['wait download']>>;
  /** Wait for a download to end, and give its path. */
  waitDownload(ms: Duration, flags?: Options): Promise<Result<Results['wait download']>>;
  /** Accept the open dialog, with the text for a prompt. */
  dialogAccept(flags?: Options): Promise<ActionResult<Results['dialog accept']>>;
  /** Accept the open dialog, with the text for a prompt. */
  dialogAccept(text: string, flags?: Options): Promise<ActionResult<Results['dialog accept']>>;
  /** Dismiss the open dialog. */
  dialogDismiss(flags?: Options): Promise<ActionResult<Results['dialog dismiss']>>;
  /** The open dialog, if there is one. */
  dialogInfo(flags?: Options): Promise<Result<Results['dialog info']>>;
  /** The tools that the page offers through WebMCP, with their input. */
  webmcpList(flags?: Options): Promise<Result<Results['webmcp list']>>;
  /** Call one of the page's WebMCP tools, and report its result and what it caused. */
  webmcpCall(tool: string | number, flags?: Options): Promise<ActionResult<Results['webmcp call']>>;
  /** Call one of the page's WebMCP tools, and report its result and what it caused. */
  webmcpCall(tool: string | number, input: object | string, flags?: Options): Promise<ActionResult<Results['webmcp call']>>;
  /** Wait for a fixed time. The other waits end sooner, and fail when nothing came. */
  wait(ms: Duration, flags?: Options): Promise<Result<Results['wait']>>;
  /** Wait until the page has loaded. */
  waitLoad(flags?: Options): Promise<Result<Results['wait load']>>;
  /** Wait until the page has loaded. */
  waitLoad(seconds: Duration, flags?: Options): Promise<Result<Results['wait load']>>;
  /** Wait until an element is in the page, is visible, or has gone. */
  waitElement(target: string, flags?: Options & {
    /** Until it can be seen */
    visible?: boolean;
    /** Until it is removed or hidden */
    gone?: boolean;
  }): Promise<Result<Results['wait element']>>;
  /** Wait until an element is in the page, is visible, or has gone. */
  waitElement(target: string, seconds: Duration, flags?: Options & {
    /** Until it can be seen */
    visible?: boolean;
    /** Until it is removed or hidden */
    gone?: boolean;
  }): Promise<Result<Results['wait element']>>;
  /** Wait until the page shows some text. */
  waitText(text: string | number, flags?: Options & {
    /** Other text that will do */
    or?: string | number | Array<string | number>;
    /** Hidden text counts too */
    hidden?: boolean;
  }): Promise<Result<Results['wait text']>>;
  /** Wait until the address matches a pattern. */
  waitUrl(pattern: string | number, flags?: Options): Promise<Result<Results['wait url']>>;
  /** Wait until an expression is truthy. */
  waitJs(expression: string | number, flags?: Options): Promise<Result<Results['wait js']>>;
  /** Wait until a JavaScript dialog is open. */
  waitDialog(flags?: Options): Promise<Result<Results['wait dialog']>>;
  /** Wait until a JavaScript dialog is open. */
  waitDialog(ms: Duration, flags?: Options): Promise<Result<Results['wait dialog']>>;
  /** Wait until the page has had no request in flight for half a second. */
  waitNetworkidle(flags?: Options): Promise<Result<Results['wait networkidle']>>;
  /** Wait until the page has had no request in flight for half a second. */
  waitNetworkidle(seconds: Duration, flags?: Options): Promise<Result<Results['wait networkidle']>>;
  /** Wait until a request that matches has been answered, or has failed. */
  waitNetwork(pattern: string | number, flags?: Options): Promise<Result<Results['wait network']>>;
  /** Wait until a request that matches has been answered, or has failed. */
  waitNetwork(pattern: string | number, ms: Duration, flags?: Options): Promise<Result<Results['wait network']>>;
  /** Wait for a console message that contains this, or matches it as a glob. */
  waitConsole(pattern: string | number, flags?: Options): Promise<Result<Results['wait console']>>;
  /** Wait for a console message that contains this, or matches it as a glob. */
  waitConsole(pattern: string | number, ms: Duration, flags?: Options): Promise<Result<Results['wait console']>>;
  /** Wait for an uncaught exception or rejection. */
  waitError(flags?: Options): Promise<Result<Results['wait error']>>;
  /** Wait for an uncaught exception or rejection. */
  waitError(ms: Duration, flags?: Options): Promise<Result<Results['wait error']>>;
  /** Wait until a dev server's hot update has reached the page. */
  waitUpdate(flags?: Options): Promise<Result<Results['wait update']>>;
  /** Wait until a dev server's hot update has reached the page. */
  waitUpdate(ms: Duration, flags?: Options): Promise<Result<Results['wait update']>>;
  /** The open tabs. A star marks the selected one. */
  tabList(flags?: Options): Promise<Result<Results['tab list']>>;
  /** Open a tab and select it. */
  tabNew(flags?: Options & {
    /** A named context, with cookies and storage of its own */
    context?: string | number;
    /** Leave the selected tab selected */
    background?: boolean;
  }): Promise<ActionResult<Results['tab new']>>;
  /** Open a tab and select it. */
  tabNew(url: string, flags?: Options & {
    /** A named context, with cookies and storage of its own */
    context?: string | number;
    /** Leave the selected tab selected */
    background?: boolean;
  }): Promise<ActionResult<Results['tab new']>>;
  /** Select a tab, by id or by 0-based place in the list. */
  tabSwitch(tab: string | number, flags?: Options & {
    /** Do not raise its window */
    background?: boolean;
  }): Promise<ActionResult<Results['tab switch']>>;
  /** Close a tab, by default the selected one. */
  tabClose(flags?: Options): Promise<ActionResult<Results['tab close']>>;
  /** Close a tab, by default the selected one. */
  tabClose(tab: string | number, flags?: Options): Promise<ActionResult<Results['tab close']>>;
  /** Open a tab in a new window and select it. */
  windowNew(flags?: Options & {
    /** A named context, with cookies and storage of its own */
    context?: string | number;
    /** Leave the selected tab selected */
    background?: boolean;
  }): Promise<ActionResult<Results['window new']>>;
  /** Open a tab in a new window and select it. */
  windowNew(url: string, flags?: Options & {
    /** A named context, with cookies and storage of its own */
    context?: string | number;
    /** Leave the selected tab selected */
    background?: boolean;
  }): Promise<ActionResult<Results['window new']>>;
  /** The requests of this page, a line each. */
  networkList(flags?: Options & {
    /** api, fetch, xhr, document, script, image, websocket and so on */
    type?: string | number | Array<string | number>;
    /** Such as 404, 4xx or 400-499 */
    status?: string | number | Array<string | number>;
    /** Such as POST */
    method?: string | number | Array<string | number>;
    /** Those with no response or a status of 400 or more */
    failed?: boolean;
    /** Earlier pages too */
    preserved?: boolean;
    /** At most this many */
    limit?: number;
    /** Skip this many */
    offset?: number;
  }): Promise<Result<Results['network list']>>;
  /** The requests of this page, a line each. */
  networkList(pattern: string | number, flags?: Options & {
    /** api, fetch, xhr, document, script, image, websocket and so on */
    type?: string | number | Array<string | number>;
    /** Such as 404, 4xx or 400-499 */
    status?: string | number | Array<string | number>;
    /** Such as POST */
    method?: string | number | Array<string | number>;
    /** Those with no response or a status of 400 or more */
    failed?: boolean;
    /** Earlier pages too */
    preserved?: boolean;
    /** At most this many */
    limit?: number;
    /** Skip this many */
    offset?: number;
  }): Promise<Result<Results['network list']>>;
  /** One request's headers, bodies, timing and initiator; a socket's messages. */
  networkGet(flags?: Options & {
    /** Save the request body */
    requestFile?: string;
    /** Save the response body */
    responseFile?: string;
    /** Print it as a curl command */
    curl?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['network get']>>;
  /** One request's headers, bodies, timing and initiator; a socket's messages. */
  networkGet(id: string | number, flags?: Options & {
    /** Save the request body */
    requestFile?: string;
    /** Save the response body */
    responseFile?: string;
    /** Print it as a curl command */
    curl?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['network get']>>;
  /** Which response or socket message carries a value, with its JSON path. */
  networkSearch(value: string | number, flags?: Options & {
    /** Earlier pages too */
    preserved?: boolean;
  }): Promise<Result<Results['network search']>>;
  /** Send a request again from the page, with its live cookies. */
  networkResend(id: string | number, flags?: Options & {
    /** path=value; may be repeated */
    set?: string | Array<string>;
  }): Promise<ActionResult<Results['network resend']>>;
  /** Forget this tab's requests. */
  networkClear(flags?: Options): Promise<Result<Results['network clear']>>;
  /** The page's API: endpoints, parameters, auth, schemas, GraphQL operations and socket messages. */
  analyze(flags?: Options & {
    /** Also write it as OpenAPI 3.1, in YAML if the name says so */
    openapi?: string;
    /** Earlier pages too */
    preserved?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['analyze']>>;
  /** The page's API: endpoints, parameters, auth, schemas, GraphQL operations and socket messages. */
  analyze(pattern: string | number, flags?: Options & {
    /** Also write it as OpenAPI 3.1, in YAML if the name says so */
    openapi?: string;
    /** Earlier pages too */
    preserved?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['analyze']>>;
  /** Save this tab's requests, with their bodies, as HAR 1.2. */
  har(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['har']>>;
  /** Save this tab's requests, with their bodies, as HAR 1.2. */
  har(file: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['har']>>;
  /** Answer matching requests with this body, from any origin. */
  interceptMock(pattern: string | number, flags?: Options & {
    /** Only requests with this method */
    method?: string | number;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
    /** Only the next N requests */
    times?: number;
    /** By default 200 */
    status?: number;
    /** "Name: value"; may be repeated */
    header?: string | number | Array<string | number>;
    /** Take the body from this file */
    file?: string;
    /** Answer after this long */
    delay?: Duration;
  }): Promise<ActionResult<Results['intercept mock']>>;
  /** Answer matching requests with this body, from any origin. */
  interceptMock(pattern: string | number, body: string | number, flags?: Options & {
    /** Only requests with this method */
    method?: string | number;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
    /** Only the next N requests */
    times?: number;
    /** By default 200 */
    status?: number;
    /** "Name: value"; may be repeated */
    header?: string | number | Array<string | number>;
    /** Take the body from this file */
    file?: string;
    /** Answer after this long */
    delay?: Duration;
  }): Promise<ActionResult<Results['intercept mock']>>;
  /** Answer matching requests from another server, such as a local build. The page sees no change of address. */
  interceptRedirect(pattern: string | number, url: string, flags?: Options & {
    /** Only requests with this method */
    method?: string | number;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
    /** Only the next N requests */
    times?: number;
    /** Pass on the requests' cookies and other headers, and let the server set cookies */
    credentials?: boolean;
  }): Promise<ActionResult<Results['intercept redirect']>>;
  /** Fail matching requests as a network error would. */
  interceptFail(pattern: string | number, flags?: Options & {
    /** Only requests with this method */
    method?: string | number;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
    /** Only the next N requests */
    times?: number;
  }): Promise<ActionResult<Results['intercept fail']>>;
  /** Hold matching requests for a while, then let them go on. */
  interceptDelay(pattern: string | number, ms: Duration, flags?: Options & {
    /** Only requests with this method */
    method?: string | number;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
    /** Only the next N requests */
    times?: number;
  }): Promise<ActionResult<Results['intercept delay']>>;
  /** Answer requests from a recorded HAR. */
  interceptHar(file: string, flags?: Options & {
    /** Fail the requests that it lacks, or has only with another body */
    strict?: boolean;
    /** Only requests of this type */
    type?: 'document' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'fetch' | 'xhr' | 'other';
  }): Promise<ActionResult<Results['intercept har']>>;
  /** The rules, oldest first, with their hits. */
  interceptList(flags?: Options): Promise<Result<Results['intercept list']>>;
  /** Remove the rules with this pattern, or a HAR by its file. */
  interceptRemove(pattern: string | number, flags?: Options): Promise<ActionResult<Results['intercept remove']>>;
  /** Remove every rule. */
  interceptClear(flags?: Options): Promise<ActionResult<Results['intercept clear']>>;
  /** This page's console messages, errors and browser issues, a line each. */
  consoleList(flags?: Options & {
    /** error, warning, info, log, debug or issue; may be repeated */
    level?: string | number | Array<string | number>;
    /** Earlier pages too */
    preserved?: boolean;
    /** With the stack of each */
    stacks?: boolean;
    /** Only those of service workers */
    worker?: boolean;
    /** At most this many */
    limit?: number;
    /** Skip this many */
    offset?: number;
  }): Promise<Result<Results['console list']>>;
  /** One message whole, with its arguments and its source-mapped stack. */
  consoleGet(id: string | number, flags?: Options): Promise<Result<Results['console get']>>;
  /** Forget this tab's console messages and errors. */
  consoleClear(flags?: Options): Promise<Result<Results['console clear']>>;
  /** This page's uncaught and logged errors, failed scripts and compile errors, each with its source line. */
  errors(flags?: Options & {
    /** Earlier pages too */
    preserved?: boolean;
    /** With the stack of each */
    stacks?: boolean;
  }): Promise<Result<Results['errors']>>;
  /** Forget this tab's errors. */
  errorsClear(flags?: Options): Promise<Result<Results['errors clear']>>;
  /** The code behind an element: its components with props and state, its handlers, and a locator. */
  inspect(target: string, flags?: Options): Promise<Result<Results['inspect']>>;
  /** Run commands, and count which components rendered, for how long, and why. */
  renders(commands: string | Array<string>, flags?: Options): Promise<ActionResult<Results['renders']>>;
  /** Run commands, and show the values at lines of the app's source, or what ran and what was thrown. */
  debug(flags?: Options & {
    /** FILE:LINE[:COLUMN], then any expressions with commas between */
    at?: string | number | Array<string | number>;
  }): Promise<ActionResult<Results['debug']>>;
  /** Run commands, and show the values at lines of the app's source, or what ran and what was thrown. */
  debug(commands: string | Array<string>, flags?: Options & {
    /** FILE:LINE[:COLUMN], then any expressions with commas between */
    at?: string | number | Array<string | number>;
  }): Promise<ActionResult<Results['debug']>>;
  /** Remove the places that debug --at has left in the tab. */
  debugClear(flags?: Options): Promise<Result<Results['debug clear']>>;
  /** Repeat commands, and name what each round leaves in memory, with its retaining path and line. */
  leak(commands: string | Array<string>, flags?: Options & {
    /** How many rounds are measured */
    rounds?: number;
  }): Promise<ActionResult<Results['leak']>>;
  /** A saved heap snapshot's largest classes. */
  heapSummary(file: string, flags?: Options & {
    limit?: number;
  }): Promise<Result<Results['heap summary']>>;
  /** The classes that grew from one saved heap snapshot to another. */
  heapDiff(before: string, after: string, flags?: Options & {
    limit?: number;
  }): Promise<Result<Results['heap diff']>>;
  /** What retains the objects of a class in a saved heap snapshot. */
  heapWhy(file: string, what: string | number, flags?: Options & {
    limit?: number;
  }): Promise<Result<Results['heap why']>>;
  /** Accessibility faults of the page as it stands, each with a ref. */
  a11y(flags?: Options & {
    /** Add axe-core's rules that WCAG does not require */
    bestPractices?: boolean;
    /** Leave out the walk by Tab, which fields take for a visit */
    axeOnly?: boolean;
  }): Promise<ActionResult<Results['a11y']>>;
  /** Accessibility faults of the page as it stands, each with a ref. */
  a11y(target: string, flags?: Options & {
    /** Add axe-core's rules that WCAG does not require */
    bestPractices?: boolean;
    /** Leave out the walk by Tab, which fields take for a visit */
    axeOnly?: boolean;
  }): Promise<ActionResult<Results['a11y']>>;
  /** Run several steps as JavaScript, with Playwright's page. */
  script(flags?: Options & {
    /** Read the script from a file */
    file?: string;
  }): Promise<ActionResult<Results['script']>>;
  /** Run several steps as JavaScript, with Playwright's page. */
  script(js: string, flags?: Options & {
    /** Read the script from a file */
    file?: string;
  }): Promise<ActionResult<Results['script']>>;
  /** An element's text exactly as the DOM has it, hidden or not; whether it is read-only; or its ref. */
  getDom(target: string, property: 'inner-text' | 'text-content' | 'read-only' | 'ref', flags?: Options & {
    /** A list, with that of every match */
    each?: boolean;
  }): Promise<Result<Results['get dom']>>;
  /** This session's steps so far, numbered for record --from. */
  journal(flags?: Options & {
    /** Only the last N steps */
    last?: number;
  }): Promise<Result<Results['journal']>>;
  /** Save this session's steps, requests and errors as a flow. */
  record(flow: string | number, flags?: Options & {
    /** From this step on, as journal numbers them */
    from?: number;
    /** Only the last N steps */
    last?: number;
    /** Leave out of the comparison the requests that match this pattern, and the errors that have this text; may be repeated */
    ignore?: string | number | Array<string | number>;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['record']>>;
  /** Compare this session's latest run of a flow with its recording. */
  diff(flow: string | number, flags?: Options): Promise<Result<Results['diff']>>;
  /** Perform flows in clean contexts, and compare each with its recording. */
  replay(flows: string | number | Array<string | number>, flags?: Options & {
    /** Accept what the run did as the new recording */
    update?: boolean;
    /** With --update, also accept new failed requests and errors */
    acceptFailures?: boolean;
    /** Run against this deployment */
    baseUrl?: string;
    /** Start from a saved state, by name or file */
    state?: string | number;
    /** Flows to run side by side */
    jobs?: number;
    /** Write a JUnit report */
    junit?: string;
    /** Write a report with each step's picture, requests and changes */
    html?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<ActionResult<Results['replay']>>;
  /** Write a flow as a Playwright test. */
  export(flow: string | number, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['export']>>;
  /** Write a flow as a Playwright test. */
  export(flow: string | number, out: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['export']>>;
  /** Print a link to a live view of the session: the page, its tabs, and each command with its reply. */
  watch(flags?: Options): Promise<Result<Results['watch']>>;
  /** End the live view, and take back a tab that a person has. */
  watchStop(flags?: Options): Promise<ActionResult<Results['watch stop']>>;
  /** Hand the tab to a person through the live view, and reply with what they did. */
  ask(message: string | number, flags?: Options & {
    /** They point at an element; the reply has its ref, its component and a picture */
    pick?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['ask']>>;
  /** Save a picture of the viewport, the whole page or one element. */
  screenshot(flags?: Options & {
    /** The whole page */
    full?: boolean;
    /** Only this element */
    selector?: string;
    /** Draw [N] on each control eN, and print the legend */
    annotate?: boolean;
    /** Leave out the default white background, in png and webp */
    transparent?: boolean;
    format?: 'png' | 'jpeg' | 'webp';
    /** For jpeg and webp */
    quality?: number;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['screenshot']>>;
  /** Save a picture of the viewport, the whole page or one element. */
  screenshot(path: string, flags?: Options & {
    /** The whole page */
    full?: boolean;
    /** Only this element */
    selector?: string;
    /** Draw [N] on each control eN, and print the legend */
    annotate?: boolean;
    /** Leave out the default white background, in png and webp */
    transparent?: boolean;
    format?: 'png' | 'jpeg' | 'webp';
    /** For jpeg and webp */
    quality?: number;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['screenshot']>>;
  /** Compare a PNG with another, or with the live page. Exits 1 on a difference. */
  diffScreenshot(a: string, flags?: Options & {
    /** How far a colour may be off and still match, from 0 to 1 */
    threshold?: number;
    /** Where to save the diff image */
    output?: string;
    /** The whole page */
    full?: boolean;
    /** Only this element */
    selector?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['diff-screenshot']>>;
  /** Compare a PNG with another, or with the live page. Exits 1 on a difference. */
  diffScreenshot(a: string, b: string, flags?: Options & {
    /** How far a colour may be off and still match, from 0 to 1 */
    threshold?: number;
    /** Where to save the diff image */
    output?: string;
    /** The whole page */
    full?: boolean;
    /** Only this element */
    selector?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['diff-screenshot']>>;
  /** Print the page to a PDF. */
  pdf(flags?: Options & {
    landscape?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['pdf']>>;
  /** Print the page to a PDF. */
  pdf(path: string, flags?: Options & {
    landscape?: boolean;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['pdf']>>;
  /** Start recording a video, as .webm or .mp4. Needs FFmpeg. */
  videoStart(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['video start']>>;
  /** Start recording a video, as .webm or .mp4. Needs FFmpeg. */
  videoStart(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['video start']>>;
  /** Stop recording and save the video. */
  videoStop(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['video stop']>>;
  /** Stop recording and save the video. */
  videoStop(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['video stop']>>;
  /** Load the page in a side tab under a trace, and say what makes it slow. */
  perf(flags?: Options): Promise<ActionResult<Results['perf']>>;
  /** Load the page in a side tab under a trace, and say what makes it slow. */
  perf(url: string, flags?: Options): Promise<ActionResult<Results['perf']>>;
  /** Start a performance trace. */
  traceStart(flags?: Options & {
    /** Load the page under the trace, in a side tab that is then selected */
    reload?: boolean;
    /** With --reload, ignore the cache */
    hard?: boolean;
    /** Stop when the page has gone quiet, and print the summary */
    autoStop?: boolean;
    /** Time CSS selectors too, which slows the page */
    selectors?: boolean;
    /** The most that Chrome records, in MB (200) */
    buffer?: number;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<ActionResult<Results['trace start']>>;
  /** Start a performance trace. */
  traceStart(path: string, flags?: Options & {
    /** Load the page under the trace, in a side tab that is then selected */
    reload?: boolean;
    /** With --reload, ignore the cache */
    hard?: boolean;
    /** Stop when the page has gone quiet, and print the summary */
    autoStop?: boolean;
    /** Time CSS selectors too, which slows the page */
    selectors?: boolean;
    /** The most that Chrome records, in MB (200) */
    buffer?: number;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<ActionResult<Results['trace start']>>;
  /** Stop the trace, save it, and sum it up as perf does. */
  traceStop(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['trace stop']>>;
  /** Stop the trace, save it, and sum it up as perf does. */
  traceStop(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['trace stop']>>;
  /** One of DevTools' insights on the last trace, in full. */
  traceInsight(name: string | number, flags?: Options & {
    /** Which page load of the trace, if not the last */
    set?: string | number;
  }): Promise<Result<Results['trace insight']>>;
  /** A track that the page added to the last trace, as React does: its longest entries, then each in turn. */
  traceTrack(name: string | number, flags?: Options & {
    /** The group that holds it, if several have that name */
    group?: string | number;
    /** From this time, in the microseconds of the trace's bounds */
    min?: number;
    /** Up to this time */
    max?: number;
    limit?: number;
    offset?: number;
  }): Promise<Result<Results['trace track']>>;
  /** Start a profile of the page's JavaScript. */
  profilerStart(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['profiler start']>>;
  /** Start a profile of the page's JavaScript. */
  profilerStart(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['profiler start']>>;
  /** Save the .cpuprofile, and list the hottest functions. */
  profilerStop(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['profiler stop']>>;
  /** Save the .cpuprofile, and list the hottest functions. */
  profilerStop(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['profiler stop']>>;
  /** Save a .heapsnapshot for DevTools' Memory panel. */
  heapSnapshot(flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['heap snapshot']>>;
  /** Save a .heapsnapshot for DevTools' Memory panel. */
  heapSnapshot(path: string, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['heap snapshot']>>;
  /** Lighthouse's scores, and each failing audit with refs. */
  audit(flags?: Options & {
    mode?: 'navigation' | 'snapshot';
    device?: 'desktop' | 'mobile';
    /** Add the performance score */
    performance?: boolean;
    /** The folder for report.html and report.json */
    out?: string;
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<ActionResult<Results['audit']>>;
  /** The settings in force. */
  set(flags?: Options): Promise<Result<Results['set']>>;
  /** The size of the page, and optionally its pixel ratio and traits. */
  setViewport(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set viewport']>>;
  /** The size of the page, and optionally its pixel ratio and traits. */
  setViewport(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set viewport']>>;
  /** A phone's or tablet's viewport, touch and user agent. */
  setDevice(name: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set device']>>;
  /** The preferred colour scheme, or print styles. */
  setMedia(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set media']>>;
  /** The preferred colour scheme, or print styles. */
  setMedia(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set media']>>;
  /** Prefer reduced motion. */
  setReducedMotion(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set reduced-motion']>>;
  /** Prefer reduced motion. */
  setReducedMotion(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set reduced-motion']>>;
  /** The preferred contrast. */
  setContrast(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set contrast']>>;
  /** The preferred contrast. */
  setContrast(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set contrast']>>;
  /** Forced colours, as in a high-contrast theme. */
  setForcedColors(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set forced-colors']>>;
  /** Forced colours, as in a high-contrast theme. */
  setForcedColors(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set forced-colors']>>;
  /** Cut the network. */
  setOffline(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set offline']>>;
  /** Cut the network. */
  setOffline(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set offline']>>;
  /** Throttle the network: Offline, Slow 3G, Fast 3G, Slow 4G or Fast 4G. */
  setNetwork(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set network']>>;
  /** Throttle the network: Offline, Slow 3G, Fast 3G, Slow 4G or Fast 4G. */
  setNetwork(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set network']>>;
  /** Slow the processor by this factor. */
  setCpu(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set cpu']>>;
  /** Slow the processor by this factor. */
  setCpu(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set cpu']>>;
  /** The time zone. */
  setTimezone(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set timezone']>>;
  /** The time zone. */
  setTimezone(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set timezone']>>;
  /** The page's date and time, which keep running. Timers are not changed. */
  setClock(time: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set clock']>>;
  /** The language, for Intl, navigator.language and Accept-Language. */
  setLocale(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set locale']>>;
  /** The language, for Intl, navigator.language and Accept-Language. */
  setLocale(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set locale']>>;
  /** The user agent, with client hints to match. */
  setUseragent(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set useragent']>>;
  /** The user agent, with client hints to match. */
  setUseragent(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set useragent']>>;
  /** The position, which pages may then read without asking. */
  setGeolocation(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set geolocation']>>;
  /** The position, which pages may then read without asking. */
  setGeolocation(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set geolocation']>>;
  /** Grant or deny permissions, for every origin. */
  setPermissions(choice: 'grant' | 'deny' | 'off', flags?: Options): Promise<ActionResult<Results['set permissions']>>;
  /** Grant or deny permissions, for every origin. */
  setPermissions(choice: 'grant' | 'deny' | 'off', name: string | number | Array<string | number>, flags?: Options): Promise<ActionResult<Results['set permissions']>>;
  /** Load pages whose certificates are not trusted. */
  setIgnoreHttpsErrors(flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set ignore-https-errors']>>;
  /** Load pages whose certificates are not trusted. */
  setIgnoreHttpsErrors(value: string | number | Array<string | number>, flags?: Options & {
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set ignore-https-errors']>>;
  /** Extra request headers for one origin. */
  setHeaders(headers: string, flags?: Options & {
    /** The origin that gets them, or '*' for all */
    origin?: string | number;
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set headers']>>;
  /** A user and password for HTTP authentication on one origin. */
  credentials(user: string | number, flags?: Options & {
    /** The origin that gets them, or '*' for all */
    origin?: string | number;
  }): Promise<ActionResult<Results['credentials']>>;
  /** A user and password for HTTP authentication on one origin. */
  credentials(user: string | number, password: string, flags?: Options & {
    /** The origin that gets them, or '*' for all */
    origin?: string | number;
  }): Promise<ActionResult<Results['credentials']>>;
  /** Undo every setting. */
  setReset(flags?: Options & {
    /** Leave the headers and credentials */
    keepHeaders?: boolean;
    /** For the one tab, not the session */
    thisTab?: boolean;
  }): Promise<ActionResult<Results['set reset']>>;
  /** Run a file's JavaScript in every new page and frame, before its own scripts. */
  initScriptAdd(file: string, flags?: Options): Promise<ActionResult<Results['init-script add']>>;
  /** The init scripts, in the order in which they run. */
  initScriptList(flags?: Options): Promise<Result<Results['init-script list']>>;
  /** Remove every init script. Open pages keep what those did. */
  initScriptClear(flags?: Options): Promise<ActionResult<Results['init-script clear']>>;
  /** List the cookies, the page's first. */
  cookiesList(flags?: Options & {
    /** Only this domain and those under it */
    domain?: string | number;
  }): Promise<Result<Results['cookies list']>>;
  /** Print a cookie's value. */
  cookiesGet(name: string | number, flags?: Options & {
    /** Of this domain, where the page's is not the one meant */
    domain?: string | number;
    path?: string | number;
  }): Promise<Result<Results['cookies get']>>;
  /** Set a cookie, by default for the page's host. */
  cookiesSet(name: string | number, value: string, flags?: Options & {
    /** The host; with a leading dot, its subdomains too */
    domain?: string | number;
    /** For the host of this address */
    url?: string;
    path?: string | number;
    /** Unix seconds or a date; without it, a session cookie */
    expires?: string | number;
    httpOnly?: boolean;
    secure?: boolean;
    sameSite?: 'strict' | 'lax' | 'none';
  }): Promise<ActionResult<Results['cookies set']>>;
  /** Remove all cookies, or those of one name or domain. */
  cookiesClear(flags?: Options & {
    /** Only this domain and those under it */
    domain?: string | number;
  }): Promise<ActionResult<Results['cookies clear']>>;
  /** Remove all cookies, or those of one name or domain. */
  cookiesClear(name: string | number, flags?: Options & {
    /** Only this domain and those under it */
    domain?: string | number;
  }): Promise<ActionResult<Results['cookies clear']>>;
  /** Set the cookies in a file: JSON, cookies.txt, a Cookie header or a copied cURL command. */
  cookiesImport(file: string, flags?: Options & {
    /** For cookies that name no site; by default the page's host */
    domain?: string | number;
  }): Promise<ActionResult<Results['cookies import']>>;
  /** List the page's localStorage, or print one value. */
  storageLocal(flags?: Options): Promise<Result<Results['storage local']>>;
  /** List the page's localStorage, or print one value. */
  storageLocal(key: string | number, flags?: Options): Promise<Result<Results['storage local']>>;
  /** Print one value of localStorage, even under a key such as "set". */
  storageLocalGet(key: string | number, flags?: Options): Promise<Result<Results['storage local get']>>;
  /** Set an item of the page's localStorage. */
  storageLocalSet(key: string | number, value: string, flags?: Options): Promise<ActionResult<Results['storage local set']>>;
  /** Remove all of the page's localStorage, or one item. */
  storageLocalClear(flags?: Options): Promise<ActionResult<Results['storage local clear']>>;
  /** Remove all of the page's localStorage, or one item. */
  storageLocalClear(key: string | number, flags?: Options): Promise<ActionResult<Results['storage local clear']>>;
  /** List the page's sessionStorage, or print one value. */
  storageSession(flags?: Options): Promise<Result<Results['storage session']>>;
  /** List the page's sessionStorage, or print one value. */
  storageSession(key: string | number, flags?: Options): Promise<Result<Results['storage session']>>;
  /** Print one value of sessionStorage, even under a key such as "set". */
  storageSessionGet(key: string | number, flags?: Options): Promise<Result<Results['storage session get']>>;
  /** Set an item of the page's sessionStorage. */
  storageSessionSet(key: string | number, value: string, flags?: Options): Promise<ActionResult<Results['storage session set']>>;
  /** Remove all of the page's sessionStorage, or one item. */
  storageSessionClear(flags?: Options): Promise<ActionResult<Results['storage session clear']>>;
  /** Remove all of the page's sessionStorage, or one item. */
  storageSessionClear(key: string | number, flags?: Options): Promise<ActionResult<Results['storage session clear']>>;
  /** Save the cookies, the passkeys, and the storage of every origin visited. */
  stateSave(state: string | number, flags?: Options & {
    /** Replace a file that is an input, or of another kind */
    force?: boolean;
  }): Promise<Result<Results['state save']>>;
  /** Lay a saved state, or Playwright's, over what the browser holds. */
  stateLoad(state: string | number, flags?: Options & {
    /** The state as it was N saves ago */
    earlier?: number;
  }): Promise<ActionResult<Results['state load']>>;
  /** List the states saved by name. */
  stateList(flags?: Options): Promise<Result<Results['state list']>>;
  /** Delete a state that was saved by name, with its earlier ones. */
  stateDelete(name: string | number, flags?: Options): Promise<ActionResult<Results['state delete']>>;
  /** Keep a username and password, encrypted, for auth login. */
  authSave(name: string | number, flags: Options & {
    /** The sign-in page. The password is entered on its origin only */
    url: string;
    username: string | number;
    password?: string;
    /** Read the password from stdin, which keeps it out of the shell's history */
    passwordStdin?: boolean;
    /** The key for one-time codes, or its otpauth:// address */
    totp?: string;
  }): Promise<ActionResult<Results['auth save']>>;
  /** Open a saved sign-in page, fill it in and send it, and say whether it worked. */
  authLogin(name: string | number, flags?: Options): Promise<ActionResult<Results['auth login']>>;
  /** List the saved sign-ins. */
  authList(flags?: Options): Promise<Result<Results['auth list']>>;
  /** Show a saved sign-in. The password and the key for codes are never shown, even with --reveal. */
  authShow(name: string | number, flags?: Options): Promise<Result<Results['auth show']>>;
  /** Delete a saved sign-in. */
  authDelete(name: string | number, flags?: Options): Promise<ActionResult<Results['auth delete']>>;
  /** Give every tab a virtual authenticator, which makes and uses passkeys without asking. */
  passkeyOn(flags?: Options): Promise<ActionResult<Results['passkey on']>>;
  /** Take the virtual authenticator away. Its passkeys are kept for the next passkey on. */
  passkeyOff(flags?: Options): Promise<ActionResult<Results['passkey off']>>;
  /** The passkeys, by site and user. Their keys are never shown. */
  passkeyList(flags?: Options): Promise<Result<Results['passkey list']>>;
  /** Whether the session is running, and with what. It starts nothing. */
  status(flags?: Options): Promise<Result<Results['status']>>;
  /** Every session, with its browser and its page. It starts nothing. */
  sessionList(flags?: Options): Promise<Result<Results['session list']>>;
  /** Check the runtime, folders, browser, endpoint and daemon. */
  doctor(flags?: Options): Promise<Result<Results['doctor']>>;
  /** The path of the browser that a session would start. */
  findChrome(flags?: Options): Promise<Result<Results['find-chrome']>>;
  /** Start a browser on a provider, to run until cloud stop. */
  cloudStart(flags?: Options): Promise<ActionResult<Results['cloud start']>>;
  /** Start a browser on a provider, to run until cloud stop. */
  cloudStart(options: object | string, flags?: Options): Promise<ActionResult<Results['cloud start']>>;
  /** The browsers that are running on a provider. */
  cloudList(flags?: Options): Promise<Result<Results['cloud list']>>;
  /** Stop a browser on a provider. */
  cloudStop(id: string | number, flags?: Options): Promise<ActionResult<Results['cloud stop']>>;
  /** The profiles that a provider keeps, for --profile. */
  cloudProfiles(flags?: Options): Promise<Result<Results['cloud profiles']>>;
  /** The profiles of this machine's Chrome, Chromium, Edge and Brave. */
  localProfiles(flags?: Options): Promise<Result<Results['local-profiles']>>;
  /** Copy a local profile's cookies into a cloud profile. */
  syncProfile(name: string | number, flags?: Options & {
    /** Whose profile it is, as local-profiles shows it */
    browser?: string | number;
    /** Only this domain and those under it */
    domain?: string | number | Array<string | number>;
    /** The cloud profile to copy into */
    cloudProfileId?: string | number;
  }): Promise<ActionResult<Results['sync-profile']>>;
  /** Compile the client, which saves some milliseconds on each command, and fetch a browser if there is none. */
  install(flags?: Options & {
    /** Fetch Chrome for Testing even if there is a browser */
    browser?: boolean;
    /** Also install Chrome's system libraries (Debian and Ubuntu; it asks sudo) */
    withDeps?: boolean;
  }): Promise<ActionResult<Results['install']>>;
  /** Make .pagehand/ for scripts, site notes and failure traces, and install the agent skill. */
  init(flags?: Options & {
    /** Replace skill files that differ from this version */
    force?: boolean;
  }): Promise<ActionResult<Results['init']>>;
  /** Print the agent skill, or one of its guides. */
  skills(flags?: Options): Promise<Result<Results['skills']>>;
  /** Print the agent skill, or one of its guides. */
  skills(name: string | number | Array<string | number>, flags?: Options): Promise<Result<Results['skills']>>;
  /** A completion script for a shell. */
  completion(shell: 'bash' | 'zsh' | 'fish' | 'powershell', flags?: Options): Promise<Result<Results['completion']>>;
  /** List the commands, or explain one. */
  help(flags?: Options): Promise<Result<Results['help']>>;
  /** List the commands, or explain one. */
  help(command: string | number | Array<string | number>, flags?: Options): Promise<Result<Results['help']>>;
  /** The version of Pagehand. */
  version(flags?: Options): Promise<Result<Results['version']>>;
}

export class PagehandError extends Error {
  private constructor();
  readonly code: string;
  readonly next?: string;
  readonly envelope: Failure;
}

/** The flags hold for every command. The browser starts with the first command that needs one. */
export function connect(options?: Flags & ProcessOptions): Promise<Pagehand>;
