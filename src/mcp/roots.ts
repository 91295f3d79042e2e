import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  type InputRequiredResult,
  type Root,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';

const ANSWER_TIMEOUT_MS = 5000;

/** The folders that the client has opened. A client that does not say has none. */
export class Roots {
  #listed?: Promise<Root[]>;

  constructor(private readonly server: Server) {
    server.setNotificationHandler('notifications/roots/list_changed', () => (this.#listed = undefined));
  }

  /** The paths, or the result that asks the client to call again with them, as the protocol has it from 2026. */
  async of({ mcpReq: { envelope, inputResponses } }: ServerContext): Promise<string[] | InputRequiredResult> {
    const capabilities = (envelope as Record<string, { roots?: object }> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    if (!capabilities) return pathsOf(await (this.#listed ??= this.#list()));
    if (capabilities.roots && !inputResponses)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const answer = inputResponse(inputResponses, 'roots');
    return answer.kind === 'roots' ? pathsOf(answer.roots) : [];
  }

  async #list(): Promise<Root[]> {
    if (!this.server.getClientCapabilities()?.roots) return [];
    return this.server.listRoots(undefined, { timeout: ANSWER_TIMEOUT_MS }).then(
      ({ roots }) => roots,
      () => [],
    );
  }
}

function pathsOf(roots: Root[]): string[] {
  return roots.flatMap(({ uri }) => {
    try {
      return fileURLToPath(uri);
    } catch {
      // A folder on another machine gives no access here.
      return [];
    }
  });
}
