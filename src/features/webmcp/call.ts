import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Protocol } from '../../cdp/session.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { Redactor } from '../../security/redactor.ts';
import type { PageTool } from './page-tools.ts';

export interface Called {
  result?: unknown;
  /** Why there is no result. */
  unanswered?: string;
}

const MAX_ERROR_LENGTH = 500;

export async function callTool(
  { tab, task }: TabScope,
  tool: PageTool,
  input: object,
  redactor: Redactor,
): Promise<Called> {
  const { name: toolName, frameId, frame } = tool;
  const { cdp } = frame;
  requireFields(tool, input);
  const document = await frame.ready(task);
  await tab.arm(task);
  const { changed } = tab.browser.activity;
  const answers = new Map<string, Protocol.WebMCP.ToolRespondedEvent>();
  using _ = cdp.on('WebMCP.toolResponded', (answer) => {
    answers.set(answer.invocationId, answer);
    changed.emit();
  });
  task.waitingFor = 'the tool to answer, which was called and will not be called again';
  const { invocationId } = await tab.send(cdp, 'WebMCP.invokeTool', { frameId, toolName, input }, task);
  if (tool.backendNodeId !== undefined && !tool.annotations?.autosubmit)
    return { unanswered: 'the tool only fills in its form, which is still to be sent' };
  try {
    await changed.until(() => answers.has(invocationId) || document.gone || !tab.isResponsive, task);
  } catch (error) {
    cdp.post('WebMCP.cancelInvocation', { invocationId });
    throw error;
  }
  const answer = answers.get(invocationId);
  if (!answer) return { unanswered: `${document.gone ? 'the page was left' : 'the page stopped'} before it answered` };
  const result = resultOf(answer.output);
  if (answer.status === 'Completed' && Object(answer.output).isError !== true) return { result };
  const { exception, errorText } = answer;
  const said = exception?.description?.replace(/\n +at .*/s, '') ?? exception?.value ?? (errorText || result);
  const text = truncate(
    oneLine(redactor.text(typeof said === 'string' ? said : JSON.stringify(said ?? answer.status))),
    MAX_ERROR_LENGTH,
  );
  throw new PagehandError(
    'tool-failed',
    `the tool was called, and says ${JSON.stringify(text)}`,
    'pagehand webmcp list',
  );
}

/** Chrome does not check the input against the schema. */
function requireFields({ inputSchema }: PageTool, input: object): void {
  const { required } = Object(inputSchema) as { required?: unknown };
  const missing = [required ?? []].flat().filter((key) => typeof key === 'string' && !(key in input));
  if (missing.length > 0)
    throw usageError(`the tool needs ${truncate(JSON.stringify(missing), MAX_ERROR_LENGTH)}`, 'pagehand webmcp list');
}

/** MCP's envelope around plain text is left off. */
function resultOf(output: unknown): unknown {
  const { content, isError: _, ...rest } = Object(output) as { content?: unknown; isError?: unknown };
  const texts = Array.isArray(content) ? content.map((part): unknown => Object(part).text) : [];
  const isText = texts.length > 0 && texts.every((text) => typeof text === 'string');
  return isText && Object.keys(rest).length === 0 ? texts.join('\n') : output;
}
