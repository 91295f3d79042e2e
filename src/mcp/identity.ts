import { VERSION } from '../core/version.ts';

/** What the server says of itself when a client connects. */
export const IDENTITY = {
  serverInfo: { name: 'pagehand', version: VERSION },
  capabilities: { tools: {} },
  instructions:
    'Each action replies with what it caused: navigation, requests, errors, and page changes with refs (+ added, - removed, ~ changed). Read that before asking for a snapshot. A "pagehand …" hint in a reply is a command for the run tool.',
};
