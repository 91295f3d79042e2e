import { act } from '../features/actions/commands.ts';
import { browsers } from '../features/browsers/commands.ts';
import { consoleGroup } from '../features/console/commands.ts';
import type { Command, Group } from '../command/define.ts';
import { dialog } from '../features/dialogs/commands.ts';
import { emulate } from '../features/emulation/commands.ts';
import { flows } from '../features/flows/commands.ts';
import { gestures } from '../features/actions/gesture-commands.ts';
import { help } from '../features/help/commands.ts';
import { inspect } from '../features/inspect/commands.ts';
import { lifecycle } from '../features/sessions/commands.ts';
import { status } from '../features/sessions/status-commands.ts';
import { look } from '../features/snapshot/commands.ts';
import { measure } from '../features/performance/commands.ts';
import { navigation } from '../features/navigation/commands.ts';
import { network } from '../features/network/commands.ts';
import { pictures } from '../features/screenshots/commands.ts';
import { signins } from '../features/auth/commands.ts';
import { tabs } from '../features/tabs/commands.ts';
import { wait } from '../features/wait/commands.ts';
import { transfers } from '../features/transfers/commands.ts';
import { intercept } from '../features/intercept/commands.ts';
import { networkWaits } from '../features/network/wait-commands.ts';
import { install } from '../features/setup/commands.ts';
import { ways } from '../features/help/frontends.ts';

/** In the order of the help.  */
const GROUPS = [
  navigation,
  lifecycle,
  look,
  inspect,
  act,
  gestures,
  transfers,
  dialog,
  wait,
  networkWaits,
  tabs,
  network,
  intercept,
  consoleGroup,
  flows,
  pictures,
  measure,
  emulate,
  signins,
  status,
  browsers,
  install,
  ways,
  help,
] as const;

/** Each group with the exact types of its commands. */
export type Catalog = typeof GROUPS;

export const CATALOG = GROUPS as unknown as Group[];
export const COMMANDS = new Map<string, Command>(CATALOG.flatMap(({ commands }) => Object.entries(commands)));
