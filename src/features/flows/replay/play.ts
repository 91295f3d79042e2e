/** Turns a flow's steps into moves on a stage. */
import { isSetting } from '../../../command/step-traits.ts';
import { resolve } from 'node:path';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { PagehandError } from '../../../base/errors.ts';
import { describedTarget } from '../../../protocol/target.ts';
import type { Environment } from '../../../ipc/wire.ts';
import {
  flagValues,
  isBelow,
  isFilePath,
  isVariable,
  stepText,
  variablesOf,
  type Flow,
  type Step,
  type Value,
} from '../flow.ts';
import type { ReplayContext } from './replay-context.ts';

/** One step of a flow of either format. It returns the tab that it left something to see in. */
export interface Move {
  text: string;
  play(stage: ReplayContext): Promise<Tab | undefined>;
}

interface Casting {
  env: Environment;
  /** Where the flow's file is. */
  folder: string;
  /** In place of the flow's own. */
  baseUrl?: string;
  /** For every step, such as `--wait=10s`. */
  flags: string[];
}

export function requireVariables(flow: Flow, name: string, env: Environment): void {
  const missing = variablesOf(flow).filter((variable) => env[variable] === undefined);
  if (missing.length === 0) return;
  const several = missing.length > 1;
  throw new PagehandError(
    'missing-variable',
    `${name} needs the variable${several ? 's' : ''} ${missing.join(', ')}, which ${several ? 'are' : 'is'} not set`,
    'a flow holds no secret: set each to the value that was entered',
  );
}

/** `address` on another deployment, which may be under a path. */
export function rebased(address: string, from: string | undefined, to: string | undefined): string {
  const rest = from && to && address.startsWith(from) ? address.slice(from.length) : undefined;
  if (!to || rest === undefined || !/^($|[/?#])/.test(rest)) return address;
  const { origin, pathname } = new URL(to);
  return (pathname !== '/' && `${rest}/`.startsWith(`${pathname}/`) ? origin : to) + rest;
}

export function movesOf(flow: Flow, casting: Casting): Move[] {
  const moved = (value: Value): Value =>
    typeof value === 'string' ? rebased(value, flow.baseUrl, casting.baseUrl) : value;
  return flow.steps.map((step) => ({
    text: stepText(step.command === 'open' ? { ...step, args: step.args?.map(moved) } : step),
    play: (stage) => play(step, flow, casting, stage),
  }));
}

async function play(step: Step, flow: Flow, casting: Casting, stage: ReplayContext): Promise<Tab | undefined> {
  const { command, tab: number = 1, flags: { context, ...given } = {} } = step;
  const wordOf = (value: Value): string => {
    if (Array.isArray(value)) return value.map(wordOf).join('');
    if (isVariable(value)) return casting.env[value.env] ?? '';
    if (isFilePath(value)) return resolve(casting.folder, value.file);
    if (isBelow(value)) return `${describedTarget(value.from)} >> ${value.chain}`;
    if (typeof value !== 'string') return describedTarget(value);
    return step.traits.typesText ? value : rebased(value, flow.baseUrl, casting.baseUrl);
  };
  const args = (step.args ?? []).map(wordOf);
  const flags = Object.entries(given).flatMap(([name, flag]) =>
    flagValues(flag).map((value) => `--${name}=${typeof value === 'boolean' ? value : wordOf(value)}`),
  );
  flags.unshift(...casting.flags);

  if (step.traits.opensTab) {
    const tab = await stage.newTab(typeof context === 'string' ? context : undefined);
    if (args.length > 0) await stage.run(tab, 'open', args, flags);
    return tab;
  }
  const tab =
    isSetting(step) && !given['this-tab'] ? stage.anyTab : await stage.tab(number, `tab ${number} of the flow`);
  // A file cannot name a tab outside its stage.
  await stage.run(tab, command, command === 'tab close' ? [] : args, flags);
  return isSetting(step) || command === 'tab close' ? undefined : tab;
}
