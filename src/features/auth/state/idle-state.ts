/** Carries the cookies and storage of a session that ends for being idle over to its next browser. */
import { readFileSync, rmSync } from 'node:fs';
import { messageOf } from '../../../base/errors.ts';
import { writeWhole } from '../../../store/files.ts';
import { Task } from '../../../base/task.ts';
import { Contexts } from '../../shared/contexts.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { SESSION } from '../cookies/cookies.ts';
import type { State } from './state-file.ts';
import { collectState, loadState } from './state.ts';

const SAVE_TIMEOUT_MS = 120_000;

interface IdleState {
  browser: string;
  contexts: { name?: string; state: State; omitted: string[] }[];
}

/** A sign-in must not pass to the user's own browser, to a provider's or to another profile. */
function browserOf({ browser, settings }: FeatureHost): string {
  return JSON.stringify([browser.endpoint.attached, settings.provider, settings.profile]);
}

/** A lasting profile keeps the rest itself, and another session may change that meanwhile. */
function transientPart({ cookies, origins, credentials }: State): State {
  return {
    credentials,
    cookies: cookies.filter(({ expires }) => expires === SESSION),
    origins: origins.map(({ origin, sessionStorage }) => ({ origin, localStorage: [], sessionStorage })),
  };
}

export async function saveIdleState(host: FeatureHost): Promise<void> {
  const { browser, settings, paths } = host;
  if (browser.endpoint.attached) return;
  using task = new Task(SAVE_TIMEOUT_MS);
  const named = host.use(Contexts);
  const contexts: IdleState['contexts'] = [];
  for (const contextId of [undefined, ...named.ids]) {
    const name = named.nameOf(contextId);
    const open = [browser.selected ?? [], browser.tabs].flat().filter(({ closed }) => !closed);
    const tab =
      open.find((each) => named.nameOf(each.contextId) === name) ?? (await browser.newTab({ contextId }, task));
    const { state, omitted } = await collectState(host, tab, task);
    contexts.push(settings.profile && !name ? { state: transientPart(state), omitted: [] } : { name, state, omitted });
  }
  writeWhole(paths.idleState, JSON.stringify({ browser: browserOf(host), contexts } satisfies IdleState), 0o600);
}

/** Returns a note on it. */
export async function loadIdleState(host: FeatureHost, task: Task): Promise<string> {
  const { browser, paths } = host;
  try {
    const saved = JSON.parse(readFileSync(paths.idleState, 'utf8')) as IdleState;
    if (saved.browser !== browserOf(host)) return 'its cookies and storage were not loaded, as this is another browser';
    for (const { name, state } of saved.contexts) {
      const contextId = name === undefined ? browser.tab().contextId : await host.use(Contexts).idOf(name, task);
      await loadState(host, state, contextId, task);
    }
    const omitted = saved.contexts.flatMap((each) => each.omitted);
    return `its cookies and storage are back${omitted.length > 0 ? `, but for ${omitted.slice(0, 5).join('; ')}` : ''}`;
  } catch (error) {
    return `its cookies and storage could not all be loaded: ${messageOf(error)}`;
  } finally {
    rmSync(paths.idleState, { force: true });
  }
}
