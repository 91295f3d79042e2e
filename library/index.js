// Generated from the catalog and src/library by `npm run generate`.

import { fileURLToPath } from "node:url";

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

function methodName(command) {
  return command.replace(/[ -](.)/g, (_, letter) => letter.toUpperCase());
}
function wordsOf(name, positional, args) {
  const last = args.at(-1);
  const hasOptions = isObject(last) && positional[args.length - 1] !== "json";
  const { stdin, ...flags } = hasOptions ? last : {};
  const values = (hasOptions ? args.slice(0, -1) : args).flatMap((value, index) => positional[index] === "json" && value !== undefined ? word(value) : words(value));
  return { argv: [...name.split(" "), ...flagWords(flags), ...values.length > 0 ? ["--", ...values] : []], stdin };
}
function flagWords(flags) {
  return Object.entries(flags).flatMap(([key, value]) => words(value).map((each) => `--${key}${value === true ? "" : `=${each}`}`));
}
function words(value) {
  return [value ?? []].flat().map(word);
}
function word(value) {
  return typeof value === "object" && !(value instanceof URL) ? JSON.stringify(value) : String(value);
}
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof URL);
}

class PagehandError extends Error {
  envelope;
  name = "PagehandError";
  code;
  next;
  constructor(envelope) {
    super(envelope.error);
    this.envelope = envelope;
    this.code = envelope.code;
    this.next = envelope.next;
  }
}
async function connectTo([program = "", ...programArgs], commands, { cwd, env, ...flags } = {}) {
  const child = spawn(program, [...programArgs, "interactive", "--json", ...flagWords(flags)], {
    cwd,
    env: { ...process.env, ...env },
    windowsHide: true
  });
  const waiting = new Map;
  const listeners = new Set;
  let lastId = 0;
  let held = true;
  let complaint = "";
  let refusal;
  let ended;
  const hold = (wanted) => {
    if (held === wanted)
      return;
    held = wanted;
    for (const handle of [child, child.stdin, child.stdout, child.stderr])
      handle[held ? "ref" : "unref"]?.();
  };
  const closed = new Promise((resolve) => {
    const end = (cause) => {
      ended = refusal ?? { success: false, code: "disconnected", error: cause, next: "connect again" };
      for (const answer of waiting.values())
        answer(ended);
      resolve();
    };
    child.on("error", (error) => end(`cannot start ${program}: ${error.message}`));
    child.on("close", () => end(complaint.trim() || "the connection has ended"));
  });
  child.stderr.on("data", (chunk) => complaint = (complaint + chunk.toString()).slice(-2000));
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if ("event" in message)
      return listeners.forEach((listener) => listener(message));
    const { id, ...envelope } = message;
    if (id === undefined)
      refusal = envelope;
    waiting.get(id)?.(envelope);
  });
  async function ask(request) {
    if (ended)
      return ended;
    const id = ++lastId;
    const answer = new Promise((resolve) => waiting.set(id, resolve));
    hold(true);
    child.stdin.write(`${JSON.stringify({ id, ...request, overlap: true })}
`);
    return answer.finally(() => {
      waiting.delete(id);
      hold(waiting.size > 0 || child.stdin.writableEnded);
    });
  }
  await ask({});
  if (ended)
    throw new PagehandError(ended);
  const connection = {
    async command(argv, { stdin } = {}) {
      const envelope = await ask({ argv, stdin });
      if (!envelope.success)
        throw new PagehandError(envelope);
      return envelope;
    },
    on(name, listener) {
      const filtered = (event) => event.event === name && listener(event);
      listeners.add(filtered);
      return () => void listeners.delete(filtered);
    },
    async disconnect() {
      hold(true);
      child.stdin.end();
      await closed;
    }
  };
  const methods = Object.entries(commands).map(([name, positional]) => [
    methodName(name),
    async (...args) => {
      const { argv, stdin } = wordsOf(name, positional, args);
      return connection.command(argv, { stdin });
    }
  ]);
  return { ...Object.fromEntries(methods), ...connection };
}

function connect(options) {
  const launcher = fileURLToPath(new URL("../bin/pagehand", import.meta.url));
  const program = process.platform === "win32" ? [process.execPath, `${launcher}.mjs`] : [launcher];
  return connectTo(program, { open: ["word"], back: [], forward: [], reload: [], close: [], restart: [], snapshot: [], changes: [], "get text": ["word"], "get html": ["word"], "get value": ["word"], "get attr": ["word", "word"], "get count": ["word"], "get url": [], "get title": [], "is visible": ["word"], "is enabled": ["word"], "is checked": ["word"], boundingbox: ["word"], eval: ["word", "word"], text: ["word"], read: ["word"], extract: ["word"], "find role": ["word"], "find text": ["word"], "find label": ["word"], "find placeholder": ["word"], "find testid": ["word"], styles: ["word", "word"], why: ["word"], "page-info": [], frames: [], cdp: ["word", "json"], events: [], click: ["word"], dblclick: ["word"], tap: ["word"], hover: ["word"], focus: ["word"], fill: ["word", "word", "word"], type: ["word", "word"], press: ["word"], select: ["word", "word"], check: ["word"], uncheck: ["word"], clear: ["word"], selectall: ["word"], dispatch: ["word", "word"], scroll: ["word"], scrollintoview: ["word"], drag: ["word", "word"], keydown: ["word"], keyup: ["word"], "mouse move": ["word", "word"], "mouse down": ["word"], "mouse up": ["word"], "mouse wheel": ["word", "word"], "clipboard get": [], "clipboard set": ["word"], addstyle: ["word"], pause: [], resume: [], upload: ["word", "word"], "download-path": ["word"], "wait download": ["word"], "dialog accept": ["word"], "dialog dismiss": [], "dialog info": [], "webmcp list": [], "webmcp call": ["word", "json"], wait: ["word"], "wait load": ["word"], "wait element": ["word", "word"], "wait text": ["word"], "wait url": ["word"], "wait js": ["word"], "wait dialog": ["word"], "wait networkidle": ["word"], "wait network": ["word", "word"], "wait console": ["word", "word"], "wait error": ["word"], "wait update": ["word"], "tab list": [], "tab new": ["word"], "tab switch": ["word"], "tab close": ["word"], "window new": ["word"], "network list": ["word"], "network get": ["word"], "network search": ["word"], "network resend": ["word"], "network clear": [], analyze: ["word"], har: ["word"], "intercept mock": ["word", "word"], "intercept redirect": ["word", "word"], "intercept fail": ["word"], "intercept delay": ["word", "word"], "intercept har": ["word"], "intercept list": [], "intercept remove": ["word"], "intercept clear": [], "console list": [], "console get": ["word"], "console clear": [], errors: [], "errors clear": [], inspect: ["word"], renders: ["word"], debug: ["word"], "debug clear": [], leak: ["word"], "heap summary": ["word"], "heap diff": ["word", "word"], "heap why": ["word", "word"], a11y: ["word"], script: ["word"], "get dom": ["word", "word"], journal: [], record: ["word"], diff: ["word"], replay: ["word"], export: ["word", "word"], watch: [], "watch stop": [], ask: ["word"], screenshot: ["word"], "diff-screenshot": ["word", "word"], pdf: ["word"], "video start": ["word"], "video stop": ["word"], perf: ["word"], "trace start": ["word"], "trace stop": ["word"], "trace insight": ["word"], "trace track": ["word"], "profiler start": ["word"], "profiler stop": ["word"], "heap snapshot": ["word"], audit: [], set: [], "set viewport": ["word"], "set device": ["word"], "set media": ["word"], "set reduced-motion": ["word"], "set contrast": ["word"], "set forced-colors": ["word"], "set offline": ["word"], "set network": ["word"], "set cpu": ["word"], "set timezone": ["word"], "set clock": ["word"], "set locale": ["word"], "set useragent": ["word"], "set geolocation": ["word"], "set permissions": ["word", "word"], "set ignore-https-errors": ["word"], "set headers": ["word"], credentials: ["word", "word"], "set reset": [], "init-script add": ["word"], "init-script list": [], "init-script clear": [], "cookies list": [], "cookies get": ["word"], "cookies set": ["word", "word"], "cookies clear": ["word"], "cookies import": ["word"], "storage local": ["word"], "storage local get": ["word"], "storage local set": ["word", "word"], "storage local clear": ["word"], "storage session": ["word"], "storage session get": ["word"], "storage session set": ["word", "word"], "storage session clear": ["word"], "state save": ["word"], "state load": ["word"], "state list": [], "state delete": ["word"], "auth save": ["word"], "auth login": ["word"], "auth list": [], "auth show": ["word"], "auth delete": ["word"], "passkey on": [], "passkey off": [], "passkey list": [], status: [], "session list": [], doctor: [], "find-chrome": [], "cloud start": ["json"], "cloud list": [], "cloud stop": ["word"], "cloud profiles": [], "local-profiles": [], "sync-profile": ["word"], install: [], init: [], skills: ["word"], completion: ["word"], help: ["word"], version: [] }, options);
}
export {
  PagehandError,
  connect
};
